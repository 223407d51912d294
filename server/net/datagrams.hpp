#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "core/base/time.hpp"
#include "server/net/network_counters.hpp"
#include "server/net/sockets.hpp"

// Reads and writes many datagrams in one system call. Nothing here blocks.
namespace helipad::net {

// A datagram's sender, and the local address that it was sent to. A client accepts replies only from that address.
struct UdpRoute {
    asio::ip::udp::endpoint remote;
    asio::ip::address local;  // unspecified on a socket that has only one

    bool operator==(const UdpRoute&) const = default;
};

struct UdpRouteHash {
    std::size_t operator()(const UdpRoute& route) const { return std::hash<asio::ip::udp::endpoint>()(route.remote); }
};

struct Datagram {
    UdpRoute route;
    std::string_view bytes;
    Time arrived;  // at the kernel, however long it waited there
};

inline constexpr std::size_t datagrams_per_call = 64;

class DatagramReader {
public:
    explicit DatagramReader(int socket);
    ~DatagramReader();

    // Fewer than datagrams_per_call mean that the socket is empty. They last until the next call. One that is too long
    // is cut to a byte more than DTLS accepts.
    std::span<const Datagram> read();

private:
    struct Batch;
    int socket_;
    std::unique_ptr<Batch> batch_;
};

class DatagramWriter {
public:
    DatagramWriter(int socket, NetworkCounters& counters);
    ~DatagramWriter();

    void add(const UdpRoute& route, std::string_view bytes);
    void flush();

private:
    struct Batch;
    int socket_;
    NetworkCounters& counters_;
    std::unique_ptr<Batch> batch_;
    std::size_t size_ = 0;
};

}  // namespace helipad::net
