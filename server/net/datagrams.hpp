#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "protocol/time.hpp"
#include "server/net/counters.hpp"
#include "server/net/sockets.hpp"

// Many datagrams to a system call. Nothing here blocks.
namespace helipad::net {

// Who sent a datagram, and which of our addresses they called: a client accepts an answer from no other.
struct Route {
    asio::ip::udp::endpoint remote;
    asio::ip::address local;  // unspecified on a socket that has only one

    bool operator==(const Route&) const = default;
};

struct RouteHash {
    std::size_t operator()(const Route& route) const { return std::hash<asio::ip::udp::endpoint>()(route.remote); }
};

struct Datagram {
    Route route;
    std::string_view bytes;
    Time arrived;  // at the kernel, however long it waited there
};

inline constexpr std::size_t datagrams_a_call = 64;

class DatagramReader {
public:
    explicit DatagramReader(int socket);
    ~DatagramReader();

    // Fewer than datagrams_a_call mean that the socket is empty. They last until the next call. One that is too long
    // is cut to a byte more than DTLS accepts.
    std::span<const Datagram> read();

private:
    struct Batch;
    int socket_;
    std::unique_ptr<Batch> batch_;
};

class DatagramWriter {
public:
    DatagramWriter(int socket, Counters& counters);
    ~DatagramWriter();

    void add(const Route& route, std::string_view bytes);
    void flush();

private:
    struct Batch;
    int socket_;
    Counters& counters_;
    std::unique_ptr<Batch> batch_;
    std::size_t size_ = 0;
};

}  // namespace helipad::net
