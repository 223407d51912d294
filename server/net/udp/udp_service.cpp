#include "server/net/udp/udp_service.hpp"

#include <algorithm>
#include <utility>

namespace helipad::net {
namespace {

using protocol::DtlsSession;

// Handshakes are slow, and must leave the thread to HTTP and WebSockets in between.
constexpr std::chrono::milliseconds handshake_slice{2};
constexpr Duration min_poll_interval = std::chrono::milliseconds(1);
constexpr Duration max_poll_interval = std::chrono::milliseconds(100);
// What the kernel charges to the socket's buffer for a small datagram, and for a full one.
constexpr std::size_t small_datagram_charge = 1280;
constexpr std::size_t full_datagram_charge = 2304;

}  // namespace

class UdpService::DtlsPeer final : public Peer {
public:
    DtlsPeer(UdpService& service, const UdpRoute& route, std::unique_ptr<DtlsSession> session)
        : Peer(service.join_context_, host_key(route.remote.address())),
          session_(std::move(session)),
          route_(route),
          service_(service) {
        session_->set_transmit([this](std::string_view datagram) { send_batch().send(route_, datagram); });
    }

    void start(Time now) {
        ticket_ = service_.waiting_.add(host(), now, [this](WaitingList::EvictionCause cause) {
            join_context().count_eviction(cause);
            drop();
        });
    }

    void receive_datagram(std::string_view datagram, Time arrived) override {
        const auto on_packet = [this, arrived](std::string_view packet) {
            deliver_frame(packet, room::Encoding::binary, arrived);
        };
        if (!session_->receive(datagram, on_packet)) count(join_context().counters.noise_datagrams);
        check_session_state();
    }

    void retransmit() {
        session_->retransmit();
        check_session_state();
    }

    // Without a close_notify, which would only disturb the handshake that follows at this address.
    void abandon() {
        session_->abandon();
        drop();
    }

    [[nodiscard]] bool owns(std::string_view datagram) const { return !session_->is_new_hello(datagram); }
    [[nodiscard]] bool handshaking() const { return handshaking_; }

    void send(std::string_view frame) override {
        if (!session_->send(frame)) count(join_context().counters.unsent_datagrams);
    }
    [[nodiscard]] std::size_t backlog() const override { return 0; }

private:
    void on_first_frame() override { service_.waiting_.remove(ticket_); }
    void on_evicted_before_join() override { close_transport({}); }
    void on_dropped() override { session_->abandon(); }

    void on_move_to_room() override {
        service_.demux_.add_route(route_, shared_from_this(), *session_);
        service_.peers_.erase(route_);
    }

    void check_session_state() {
        const DtlsSession::State state = session_->state();
        if (state == DtlsSession::State::handshaking) return;
        if (std::exchange(handshaking_, false)) {
            count(state == DtlsSession::State::failed ? join_context().counters.failed_handshakes
                                                      : join_context().counters.handshakes);
        }
        if (state != DtlsSession::State::open) drop();
    }

    // A client that means to leave says so in a packet, so any end of its session lets it resume.
    void drop() {
        disconnect(room::DisconnectReason::dropped);
        close_transport({});
    }

    void close_transport(std::string_view /*reason*/) override {
        if (std::exchange(ended_, true)) return;
        session_->close();
        if (has_moved_to_room()) return service_.demux_.remove_route(route_, *this);
        service_.waiting_.remove(ticket_);
        service_.peers_.erase(route_);
    }

    std::unique_ptr<DtlsSession> session_;
    bool handshaking_ = true;
    bool ended_ = false;
    UdpRoute route_;
    UdpService& service_;
    WaitingList::Ticket ticket_{};
};

UdpService::UdpService(asio::io_context& io, const UdpSocket& socket, const protocol::Certificate& certificate,
                       JoinContext& join_context)
    : join_context_(join_context),
      socket_(socket.handle()),
      buffer_bytes_(socket.receive_buffer_bytes()),
      demux_(socket_, join_context.counters,
             [this] { join_context_.network_tasks->post([this] { process_unrouted(); }); }),
      listener_(certificate),
      waiting_(join_context.limits.max_waiting, join_context.limits.timeout),
      readable_watch_(io),
      poll_timer_(io) {}

UdpService::~UdpService() {
    if (readable_watch_.is_open()) readable_watch_.release();
}

void UdpService::wait_for_traffic() {
    readable_watch_.assign(socket_);
    readable_watch_.async_wait(asio::posix::descriptor_base::wait_read, [this](const ErrorCode& error) {
        if (error) return;
        readable_watch_.release();
        polled_at_ = Clock::now() - min_poll_interval;
        poll();
    });
}

void UdpService::poll() {
    demux_.read();
    const Time now = Clock::now();
    const UdpDemux::ReadStats traffic = demux_.take_stats();
    if (traffic.datagrams == 0) return wait_for_traffic();
    poll_timer_.expires_at(now + poll_interval(traffic, now - std::exchange(polled_at_, now)));
    poll_timer_.async_wait([this](const ErrorCode& error) {
        if (!error) poll();
    });
}

// As long as the socket's buffer allows, since the rooms' threads read the socket too.
Duration UdpService::poll_interval(const UdpDemux::ReadStats& traffic, Duration elapsed) const {
    const bool burst_would_overflow = traffic.clients * small_datagram_charge > buffer_bytes_;
    if (burst_would_overflow) return min_poll_interval;
    // Each step of a handshake waits for us.
    const Duration longest = traffic.any_unrouted ? 4 * min_poll_interval : max_poll_interval;
    const std::size_t comfortable = std::min<std::size_t>(buffer_bytes_ / full_datagram_charge / 4, 1024);
    const Duration to_fill =
        elapsed * static_cast<Duration::rep>(comfortable) / static_cast<Duration::rep>(traffic.datagrams);
    return std::clamp(to_fill, min_poll_interval, longest);
}

void UdpService::process_unrouted() {
    const Time deadline = Clock::now() + handshake_slice;
    while (const std::optional<UdpDemux::UnroutedDatagram> unrouted = demux_.take_unrouted()) {
        dispatch({unrouted->route, unrouted->bytes, unrouted->arrived});
        if (Clock::now() < deadline) continue;
        join_context_.network_tasks->post([this] { process_unrouted(); });
        break;
    }
    join_context_.flush(Clock::now());
}

void UdpService::dispatch(const Datagram& datagram) {
    const auto found = peers_.find(datagram.route);
    if (found != peers_.end() && found->second->owns(datagram.bytes)) {
        found->second->receive_datagram(datagram.bytes, datagram.arrived);
    } else if (!demux_.forward(datagram) && !join_context_.stopping) {  // its client may have moved since it was read
        handle_hello(datagram);
    }
}

void UdpService::handle_hello(const Datagram& datagram) {
    const UdpRoute& route = datagram.route;
    const auto transmit = [&](std::string_view bytes) { join_context_.send_batch.send(route, bytes); };
    const std::string_view address(reinterpret_cast<const char*>(route.remote.data()), route.remote.size());
    auto [noise, session] = listener_.receive(datagram.bytes, address, transmit, datagram.arrived);
    if (noise) count(join_context_.counters.noise_datagrams);
    if (!session) return;

    // The client at this address has started a new handshake, so its old session is over.
    if (const auto old = peers_.find(route); old != peers_.end()) old->second->abandon();
    demux_.drop_client(route, datagram.arrived);
    const auto peer = std::make_shared<DtlsPeer>(*this, route, std::move(session));
    peers_.emplace(route, peer);
    peer->start(Clock::now());
}

void UdpService::maintain(Time now) {
    // When many timers are due together, those that do not fit in the time slice wait for the next call.
    for (auto next = peers_.begin(); next != peers_.end();) {
        DtlsPeer& peer = *(next++)->second;
        if (!peer.handshaking()) continue;
        peer.retransmit();
        if (Clock::now() - now > 4 * handshake_slice) break;
    }
    waiting_.expire(now);
}

void UdpService::shut_down() {
    waiting_.evict_all(WaitingList::EvictionCause::shutting_down);
}

}  // namespace helipad::net
