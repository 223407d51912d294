#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "protocol/dtls_listener.hpp"
#include "server/net/gate.hpp"
#include "server/net/sockets.hpp"

namespace helipad::net {

// DTLS sessions on one socket. Each enters the room with its first packet.
class UdpService {
public:
    UdpService(UdpSocket socket, const protocol::Certificate& certificate, Gate& gate);
    UdpService(const UdpService&) = delete;
    UdpService& operator=(const UdpService&) = delete;
    ~UdpService();

    // Keeps reading as datagrams come.
    void start();
    // Reads until the socket is empty or the time is spent, so that a flood cannot starve the tick.
    void read_for(Duration budget);
    // Call this often: it repeats handshakes and enforces deadlines.
    void maintain(Time now);
    void shut_down();

    // As granted by the system.
    [[nodiscard]] std::size_t receive_buffer_bytes() const;

private:
    class Peer;
    struct RouteHash {
        std::size_t operator()(const Route& route) const { return std::hash<asio::ip::udp::endpoint>()(route.remote); }
    };

    void dispatch(const Datagram& datagram, Time now);
    void greet(const Datagram& datagram, Time now);
    void forget_ended();

    UdpSocket socket_;
    Gate& gate_;
    protocol::DtlsListener listener_;
    WaitingList waiting_;
    std::unordered_map<Route, std::unique_ptr<Peer>, RouteHash> peers_;
    std::vector<Route> ended_;  // a peer may end in the middle of its own call, so it is destroyed later
};

}  // namespace helipad::net
