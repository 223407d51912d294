#include "server/net/udp_service.hpp"

#include <algorithm>
#include <utility>

namespace helipad::net {
namespace {

using protocol::DtlsSession;

// Handshakes are slow, and must leave the thread to HTTP and WebSockets in between.
constexpr std::chrono::milliseconds handshake_slice{2};
constexpr Duration shortest_pause = std::chrono::milliseconds(1);
constexpr Duration longest_pause = std::chrono::milliseconds(100);
// What the kernel charges to the socket's buffer for a small datagram, and for a full one.
constexpr std::size_t small_datagram_charge = 1280;
constexpr std::size_t full_datagram_charge = 2304;

}  // namespace

class UdpService::DtlsPeer final : public Peer {
public:
    DtlsPeer(UdpService& service, const Route& route, std::unique_ptr<DtlsSession> session)
        : Peer(service.gate_, host_key(route.remote.address())),
          session_(std::move(session)),
          route_(route),
          service_(service) {
        session_->set_transmit([this](std::string_view datagram) { outbox().send(route_, datagram); });
    }

    void start(Time now) {
        ticket_ = service_.waiting_.add(host(), now, [this](WaitingList::Cause cause) {
            gate().count_eviction(cause);
            drop();
        });
    }

    void receive_datagram(std::string_view datagram, Time arrived) override {
        const auto on_packet = [this, arrived](std::string_view packet) {
            deliver(packet, room::Encoding::binary, arrived);
        };
        if (!session_->receive(datagram, on_packet)) count(gate().counters.noise_datagrams);
        follow_session();
    }

    void retransmit() {
        session_->retransmit();
        follow_session();
    }

    // Without a close_notify, which would only disturb the handshake that follows at this address.
    void abandon() {
        session_->abandon();
        drop();
    }

    [[nodiscard]] bool owns(std::string_view datagram) const { return !session_->is_new_hello(datagram); }
    [[nodiscard]] bool handshaking() const { return handshaking_; }

    void send(std::string_view frame) override {
        if (!session_->send(frame)) count(gate().counters.unsent_datagrams);
    }
    [[nodiscard]] std::size_t backlog() const override { return 0; }

private:
    void on_first_frame() override { service_.waiting_.remove(ticket_); }
    void on_crowded_out() override { hang_up({}); }
    void on_dropped() override { session_->abandon(); }

    void on_move() override {
        service_.switchboard_.connect(route_, shared_from_this(), *session_);
        service_.peers_.erase(route_);
    }

    void follow_session() {
        const DtlsSession::State state = session_->state();
        if (state == DtlsSession::State::handshaking) return;
        if (std::exchange(handshaking_, false)) {
            count(state == DtlsSession::State::failed ? gate().counters.failed_handshakes : gate().counters.handshakes);
        }
        if (state != DtlsSession::State::open) drop();
    }

    // A client that means to leave says so in a packet, so any end of its session lets it resume.
    void drop() {
        disconnect(room::Departure::dropped);
        hang_up({});
    }

    void hang_up(std::string_view /*reason*/) override {
        if (std::exchange(ended_, true)) return;
        session_->close();
        if (moved()) return service_.switchboard_.disconnect(route_, *this);
        service_.waiting_.remove(ticket_);
        service_.peers_.erase(route_);
    }

    std::unique_ptr<DtlsSession> session_;
    bool handshaking_ = true;
    bool ended_ = false;
    Route route_;
    UdpService& service_;
    WaitingList::Ticket ticket_{};
};

UdpService::UdpService(asio::io_context& io, const UdpSocket& socket, const protocol::Certificate& certificate,
                       Gate& gate)
    : gate_(gate),
      socket_(socket.handle()),
      buffer_bytes_(socket.receive_buffer_bytes()),
      switchboard_(socket_, gate.counters, [this] { gate_.mailbox->post([this] { serve_strays(); }); }),
      listener_(certificate),
      waiting_(gate.limits.waiting, gate.limits.patience),
      watch_(io),
      pause_(io) {}

UdpService::~UdpService() {
    if (watch_.is_open()) watch_.release();
}

void UdpService::wait_for_traffic() {
    watch_.assign(socket_);
    watch_.async_wait(asio::posix::descriptor_base::wait_read, [this](const ErrorCode& error) {
        if (error) return;
        watch_.release();
        polled_at_ = Clock::now() - shortest_pause;
        poll();
    });
}

void UdpService::poll() {
    switchboard_.read();
    const Time now = Clock::now();
    const Switchboard::Traffic traffic = switchboard_.take_traffic();
    if (traffic.datagrams == 0) return wait_for_traffic();
    pause_.expires_at(now + pause_after(traffic, now - std::exchange(polled_at_, now)));
    pause_.async_wait([this](const ErrorCode& error) {
        if (!error) poll();
    });
}

// As long as the socket's buffer allows, since the rooms read for themselves.
Duration UdpService::pause_after(const Switchboard::Traffic& traffic, Duration elapsed) const {
    const bool burst_would_overflow = traffic.clients * small_datagram_charge > buffer_bytes_;
    if (burst_would_overflow) return shortest_pause;
    // Each step of a handshake waits for us.
    const Duration longest = traffic.strays ? 4 * shortest_pause : longest_pause;
    const std::size_t comfortable = std::min<std::size_t>(buffer_bytes_ / full_datagram_charge / 4, 1024);
    const Duration to_fill =
        elapsed * static_cast<Duration::rep>(comfortable) / static_cast<Duration::rep>(traffic.datagrams);
    return std::clamp(to_fill, shortest_pause, longest);
}

void UdpService::serve_strays() {
    const Time deadline = Clock::now() + handshake_slice;
    while (const std::optional<Switchboard::Stray> stray = switchboard_.take_stray()) {
        dispatch({stray->route, stray->bytes, stray->arrived});
        if (Clock::now() < deadline) continue;
        gate_.mailbox->post([this] { serve_strays(); });
        break;
    }
    gate_.flush(Clock::now());
}

void UdpService::dispatch(const Datagram& datagram) {
    const auto found = peers_.find(datagram.route);
    if (found != peers_.end() && found->second->owns(datagram.bytes)) {
        found->second->receive_datagram(datagram.bytes, datagram.arrived);
    } else if (!switchboard_.forward(datagram) && !gate_.stopping) {  // its client may have moved since it was read
        greet(datagram);
    }
}

void UdpService::greet(const Datagram& datagram) {
    const Route& route = datagram.route;
    const auto transmit = [&](std::string_view bytes) { gate_.outbox.send(route, bytes); };
    const std::string_view address(reinterpret_cast<const char*>(route.remote.data()), route.remote.size());
    auto [noise, session] = listener_.receive(datagram.bytes, address, transmit, datagram.arrived);
    if (noise) count(gate_.counters.noise_datagrams);
    if (!session) return;

    // Whoever receives at this address has begun again, so its old session is over.
    if (const auto old = peers_.find(route); old != peers_.end()) old->second->abandon();
    switchboard_.drop(route, datagram.arrived);
    const auto peer = std::make_shared<DtlsPeer>(*this, route, std::move(session));
    peers_.emplace(route, peer);
    peer->start(Clock::now());
}

void UdpService::maintain(Time now) {
    // When a crowd's timers fall due together, those that the slice does not reach wait for the next call.
    for (auto next = peers_.begin(); next != peers_.end();) {
        DtlsPeer& peer = *(next++)->second;
        if (!peer.handshaking()) continue;
        peer.retransmit();
        if (Clock::now() - now > 4 * handshake_slice) break;
    }
    waiting_.expire(now);
}

void UdpService::shut_down() {
    waiting_.evict_all(WaitingList::Cause::shutting_down);
}

}  // namespace helipad::net
