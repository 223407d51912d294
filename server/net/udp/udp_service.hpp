#pragma once

#include <cstddef>
#include <memory>
#include <unordered_map>

#include <boost/asio/posix/stream_descriptor.hpp>

#include "protocol/dtls/listener.hpp"
#include "server/net/join_context.hpp"
#include "server/net/udp/udp_demux.hpp"

namespace helipad::net {

// The network thread's UDP work: DTLS handshakes, clients that have no room yet, and reading often enough between ticks
// that the socket does not overflow.
class UdpService {
public:
    UdpService(asio::io_context& io, const UdpSocket& socket, const protocol::Certificate& certificate,
               JoinContext& join_context);
    UdpService(const UdpService&) = delete;
    UdpService& operator=(const UdpService&) = delete;
    ~UdpService();

    void start() { wait_for_traffic(); }
    // Call this often: it repeats handshakes and enforces deadlines.
    void maintain(Time now);
    // Ends every session that has sent no message, and begins no more.
    void shut_down();
    void set_certificate(const protocol::Certificate& certificate) { listener_.set_certificate(certificate); }

    UdpDemux& demux() { return demux_; }

private:
    class DtlsPeer;

    void wait_for_traffic();
    void poll();
    [[nodiscard]] Duration poll_interval(const UdpDemux::ReadStats& traffic, Duration elapsed) const;
    void process_unrouted();
    void dispatch(const Datagram& datagram);
    void handle_hello(const Datagram& datagram);

    JoinContext& join_context_;
    int socket_;
    std::size_t buffer_bytes_;
    UdpDemux demux_;
    protocol::DtlsListener listener_;
    WaitingList waiting_;                                                          // until the first packet
    std::unordered_map<UdpRoute, std::shared_ptr<DtlsPeer>, UdpRouteHash> peers_;  // until they move to a room

    // It holds the socket only while there is no traffic, because Asio would otherwise wake for every datagram.
    asio::posix::basic_stream_descriptor<Executor> readable_watch_;
    Timer poll_timer_;
    Time polled_at_;
};

}  // namespace helipad::net
