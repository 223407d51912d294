#include "core/client/c/host_sockets.hpp"

#include <memory>
#include <utility>

#include "core/client/c/arguments.hpp"
#include "core/client/c/errors.hpp"
#include "core/client/session/stall.hpp"

namespace helipad::client::c {
namespace {

constexpr std::chrono::seconds open_timeout{4};
constexpr std::size_t max_waiting_bytes = std::size_t{16} * 1024 * 1024;

// An empty packet takes memory too.
std::size_t bytes_held_for(std::string_view packet) {
    return packet.size() + sizeof(std::string);
}

}  // namespace

class HostSockets::HostTransport final : public Transport {
public:
    explicit HostTransport(HostSockets& owner)
        : owner_(owner), number_(++owner.last_socket_), socket_(owner.sockets_[number_]) {
        owner_.pending_.push_back({HELIPAD_COMMAND_OPEN, number_});
        owner_.to_close_.push_back(number_);
    }
    HostTransport(const HostTransport&) = delete;
    HostTransport& operator=(const HostTransport&) = delete;
    ~HostTransport() override {
        while (!socket_.received.empty()) owner_.take_packet(socket_);
        owner_.sockets_.erase(number_);
    }

    std::optional<std::string> receive(Time now) override {
        const Duration gap = now - polled_at_.value_or(now);
        polled_at_ = now;
        age_ += gap - stall_within(gap);
        if (socket_.state == State::connecting && age_ > open_timeout)
            owner_.closed(number_, State::lost, "the server did not answer within 4 s");
        return owner_.take_packet(socket_);
    }
    void send(std::string_view packet, Time /*now*/) override {
        owner_.pending_.push_back({HELIPAD_COMMAND_SEND, number_, std::string(packet)});
    }
    [[nodiscard]] State state() const override { return socket_.state; }
    [[nodiscard]] std::string problem() const override { return socket_.problem; }

private:
    HostSockets& owner_;
    std::uint32_t number_;
    Socket& socket_;
    std::optional<Time> polled_at_;
    Duration age_{};
};

Dialer HostSockets::dialer() {
    return [this] { return std::make_unique<HostTransport>(*this); };
}

HostSockets::Socket* HostSockets::find_live(std::uint32_t socket) {
    if (socket == 0 || socket > last_socket_)
        throw CallError(HELIPAD_ERROR_NOT_FOUND, "no command has opened socket " + std::to_string(socket));
    const auto found = sockets_.find(socket);
    if (all_closed_ || found == sockets_.end()) return nullptr;
    const Transport::State state = found->second.state;
    return state == Transport::State::connecting || state == Transport::State::open ? &found->second : nullptr;
}

void HostSockets::opened(std::uint32_t socket) {
    if (Socket* live = find_live(socket)) live->state = Transport::State::open;
}

void HostSockets::received(std::uint32_t socket, std::string_view packet) {
    Socket* live = find_live(socket);
    if (live == nullptr) return;
    if (packet.size() > max_waiting_bytes || waiting_bytes_ + bytes_held_for(packet) > max_waiting_bytes)
        throw CallError(HELIPAD_ERROR_LIMIT, "16 MiB of packets are waiting for helipad_update()");
    live->received.emplace_back(packet);
    waiting_bytes_ += bytes_held_for(packet);
}

void HostSockets::closed(std::uint32_t socket, Transport::State state, std::string_view reason) {
    Socket* live = find_live(socket);
    if (live == nullptr) return;
    live->problem = reason;
    live->state = state;
}

std::optional<std::string> HostSockets::take_packet(Socket& socket) {
    if (socket.received.empty()) return std::nullopt;
    std::string packet = std::move(socket.received.front());
    socket.received.pop_front();
    waiting_bytes_ -= bytes_held_for(packet);
    return packet;
}

void HostSockets::close_all() {
    all_closed_ = true;
}

std::span<const HelipadCommand> HostSockets::take_commands() {
    std::erase_if(to_close_, [&](std::uint32_t socket) {
        if (find_live(socket) != nullptr) return false;
        pending_.push_back({HELIPAD_COMMAND_CLOSE, socket});
        return true;
    });
    taken_.swap(pending_);
    pending_.clear();
    commands_.clear();
    for (const Command& command : taken_) commands_.push_back({command.type, command.socket, bytes_of(command.packet)});
    return commands_;
}

}  // namespace helipad::client::c
