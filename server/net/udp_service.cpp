#include "server/net/udp_service.hpp"

#include <array>
#include <utility>

namespace helipad::net {
namespace {

using protocol::DtlsSession;

constexpr std::chrono::milliseconds read_slice{1};
constexpr std::chrono::milliseconds retransmit_slice{2};

}  // namespace

class UdpService::Peer final : public room::Link {
public:
    Peer(UdpService& service, Route route, std::unique_ptr<DtlsSession> session, Time now)
        : service_(service), gate_(service.gate_), route_(std::move(route)), session_(std::move(session)) {
        ticket_ = service_.waiting_.add(host_key(route_.remote.address()), now, [this](WaitingList::Cause cause) {
            gate_.count_eviction(cause);
            end();
        });
    }

    void receive(std::string_view datagram, Time now) {
        if (!session_->receive(datagram, [this, now](std::string_view packet) { deliver(packet, now); })) {
            ++gate_.counters.noise_datagrams;
        }
        follow_session();
    }

    void retransmit() {
        session_->retransmit();
        follow_session();
    }

    // A client that means to leave says so in a packet, so any end of its session lets it resume.
    void drop() {
        if (const auto connection = std::exchange(connection_, {})) {
            gate_.room.disconnect(*connection, room::Departure::dropped);
        }
        end();
    }

    // Without a close_notify, which would only disturb the handshake that follows at this address.
    void abandon() {
        session_->abandon();
        drop();
    }

    [[nodiscard]] bool owns(std::string_view datagram) const { return !ended_ && !session_->is_new_hello(datagram); }
    [[nodiscard]] bool handshaking() const { return handshaking_; }
    [[nodiscard]] bool ended() const { return ended_; }

    void send(std::string_view frame) override {
        if (!session_->send(frame)) ++gate_.counters.unsent_datagrams;
    }
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override { end(); }

private:
    void deliver(std::string_view packet, Time now) {
        if (!connection_) {
            service_.waiting_.remove(ticket_);
            connection_ = gate_.admit(*this, room::Encoding::binary, now);
        }
        if (connection_) {
            gate_.room.receive(*connection_, packet, now);
        } else {
            end();
        }
    }

    void follow_session() {
        const DtlsSession::State state = session_->state();
        if (ended_ || state == DtlsSession::State::handshaking) return;
        if (std::exchange(handshaking_, false)) {
            ++(state == DtlsSession::State::failed ? gate_.counters.failed_handshakes : gate_.counters.handshakes);
        }
        if (state != DtlsSession::State::open) drop();
    }

    void end() {
        if (std::exchange(ended_, true)) return;
        connection_.reset();
        session_->close();
        service_.waiting_.remove(ticket_);
        service_.ended_.push_back(route_);
    }

    UdpService& service_;
    Gate& gate_;
    Route route_;
    std::unique_ptr<DtlsSession> session_;
    WaitingList::Ticket ticket_{};
    std::optional<room::ConnectionId> connection_;
    bool handshaking_ = true;
    bool ended_ = false;
};

UdpService::UdpService(UdpSocket socket, const protocol::Certificate& certificate, Gate& gate)
    : socket_(std::move(socket)),
      gate_(gate),
      listener_(certificate),
      waiting_(gate.limits.waiting, gate.limits.patience) {}

UdpService::~UdpService() = default;

void UdpService::start() {
    socket_.async_wait(UdpSocket::wait_read, [this](const ErrorCode& error) {
        if (error == asio::error::operation_aborted || !socket_.is_open()) return;
        read_for(read_slice);
        start();
    });
}

void UdpService::read_for(Duration budget) {
    // One byte more than is allowed, so that a datagram that was cut is seen to be too long.
    std::array<char, protocol::max_received_datagram_bytes + 1> buffer;
    Time now = Clock::now();
    for (const Time deadline = now + budget; now < deadline; now = Clock::now()) {
        const auto datagram = receive_datagram(socket_, buffer);
        if (!datagram) break;
        ++gate_.counters.datagrams_received;
        dispatch(*datagram, now);
        forget_ended();
    }
}

void UdpService::dispatch(const Datagram& datagram, Time now) {
    const auto found = peers_.find(datagram.route);
    if (found != peers_.end() && found->second->owns(datagram.bytes)) {
        found->second->receive(datagram.bytes, now);
    } else {
        greet(datagram, now);
    }
}

void UdpService::greet(const Datagram& datagram, Time now) {
    const Route& route = datagram.route;
    const auto transmit = [this, route](std::string_view bytes) {
        ++(send_datagram(socket_, route, bytes) ? gate_.counters.datagrams_sent : gate_.counters.unsent_datagrams);
    };
    const std::string_view address(reinterpret_cast<const char*>(route.remote.data()), route.remote.size());
    auto [noise, session] = listener_.receive(datagram.bytes, address, transmit, now);
    if (noise) ++gate_.counters.noise_datagrams;
    if (!session) return;

    // Whoever receives at this address has begun again, so its old session is over.
    std::unique_ptr<Peer>& peer = peers_[route];
    if (peer) peer->abandon();
    peer = std::make_unique<Peer>(*this, route, std::move(session), now);
}

void UdpService::maintain(Time now) {
    // When a crowd's timers fall due together, those that the slice does not reach wait for the next call.
    for (const auto& [route, peer] : peers_) {
        if (!peer->handshaking()) continue;
        peer->retransmit();
        if (Clock::now() - now > retransmit_slice) break;
    }
    waiting_.expire(now);
    forget_ended();
}

void UdpService::shut_down() {
    for (const auto& [route, peer] : peers_) peer->drop();
    forget_ended();
    socket_.close();
}

std::size_t UdpService::receive_buffer_bytes() const {
    UdpSocket::receive_buffer_size size;
    socket_.get_option(size);
    return static_cast<std::size_t>(size.value());
}

void UdpService::forget_ended() {
    for (const Route& route : ended_) {
        const auto found = peers_.find(route);
        if (found != peers_.end() && found->second->ended()) peers_.erase(found);
    }
    ended_.clear();
}

}  // namespace helipad::net
