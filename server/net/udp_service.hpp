#pragma once

#include <cstddef>
#include <memory>
#include <unordered_map>

#include <boost/asio/posix/stream_descriptor.hpp>

#include "protocol/dtls_listener.hpp"
#include "server/net/gate.hpp"
#include "server/net/switchboard.hpp"

namespace helipad::net {

// The network thread's part in UDP: DTLS handshakes, clients that have no room yet, and keeping the socket from
// filling between ticks.
class UdpService {
public:
    UdpService(asio::io_context& io, const UdpSocket& socket, const protocol::Certificate& certificate, Gate& gate);
    UdpService(const UdpService&) = delete;
    UdpService& operator=(const UdpService&) = delete;
    ~UdpService();

    void start() { wait_for_traffic(); }
    // Call this often: it repeats handshakes and enforces deadlines.
    void maintain(Time now);
    // Ends every session that has sent no message, and begins no more.
    void shut_down();
    void set_certificate(const protocol::Certificate& certificate) { listener_.set_certificate(certificate); }

    Switchboard& switchboard() { return switchboard_; }

private:
    class DtlsPeer;

    void wait_for_traffic();
    void poll();
    [[nodiscard]] Duration pause_after(const Switchboard::Traffic& traffic, Duration elapsed) const;
    void serve_strays();
    void dispatch(const Datagram& datagram);
    void greet(const Datagram& datagram);

    Gate& gate_;
    int socket_;
    std::size_t buffer_bytes_;
    Switchboard switchboard_;
    protocol::DtlsListener listener_;
    WaitingList waiting_;                                                    // until the first packet
    std::unordered_map<Route, std::shared_ptr<DtlsPeer>, RouteHash> peers_;  // until they move to a room

    // It holds the socket only while all is quiet: Asio would wake for each datagram, whether we waited or not.
    asio::posix::basic_stream_descriptor<Executor> watch_;
    Timer pause_;
    Time polled_at_;
};

}  // namespace helipad::net
