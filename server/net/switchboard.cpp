#include "server/net/switchboard.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace helipad::net {
namespace {

constexpr int most_calls_a_read = 48;
constexpr std::size_t most_strays = 4096;

}  // namespace

Switchboard::Switchboard(int socket, Counters& counters, std::function<void()> on_stray)
    : counters_(counters), on_stray_(std::move(on_stray)), reader_(socket) {}

void Switchboard::read() {
    const std::scoped_lock lock(mutex_);
    std::uint64_t received = 0;
    std::uint64_t bytes = 0;
    for (int call = 0; call < most_calls_a_read; ++call) {
        const std::span<const Datagram> datagrams = reader_.read();
        // In a loop of their own, the lookups wait for memory together and not in turn.
        std::array<const Line*, datagrams_a_call> lines{};
        std::ranges::transform(datagrams, lines.begin(), std::bind_front(&Switchboard::line_of, this));
        for (std::size_t index = 0; index < datagrams.size(); ++index) {
            bytes += datagrams[index].bytes.size();
            if (!pass_to_room(datagrams[index], lines[index])) keep_stray(datagrams[index]);
        }
        received += datagrams.size();
        if (datagrams.size() < datagrams_a_call) break;
    }
    traffic_.datagrams += received;
    count(counters_.datagrams_received, received);
    count(counters_.bytes_received, bytes);
    if (!strays_.empty() && !std::exchange(strays_announced_, true)) on_stray_();
}

const Switchboard::Line* Switchboard::line_of(const Datagram& datagram) const {
    const auto found = lines_.find(datagram.route);
    return found != lines_.end() ? &found->second : nullptr;
}

bool Switchboard::pass_to_room(const Datagram& datagram, const Line* line) {
    if (line == nullptr || line->session->is_new_hello(datagram.bytes)) return false;
    Peer& peer = *line->peer;
    if (peer.over_quota()) {
        count(counters_.excess_datagrams);
    } else {
        peer.forward(Parcel::Kind::datagram, datagram.bytes, datagram.arrived);
    }
    return true;
}

void Switchboard::keep_stray(const Datagram& datagram) {
    if (!protocol::DtlsSession::is_well_formed(datagram.bytes)) return count(counters_.noise_datagrams);
    if (strays_.size() >= most_strays) return count(counters_.excess_datagrams);
    traffic_.strays = true;
    strays_.push_back({datagram.route, std::string(datagram.bytes), datagram.arrived});
}

std::optional<Switchboard::Stray> Switchboard::take_stray() {
    const std::scoped_lock lock(mutex_);
    if (strays_.empty()) {
        strays_announced_ = false;
        return std::nullopt;
    }
    Stray stray = std::move(strays_.front());
    strays_.pop_front();
    return stray;
}

bool Switchboard::forward(const Datagram& datagram) {
    const std::scoped_lock lock(mutex_);
    return pass_to_room(datagram, line_of(datagram));
}

void Switchboard::connect(const Route& route, std::shared_ptr<Peer> peer, const protocol::DtlsSession& session) {
    const std::scoped_lock lock(mutex_);
    lines_[route] = {std::move(peer), &session};
}

void Switchboard::disconnect(const Route& route, const Peer& peer) {
    const std::scoped_lock lock(mutex_);
    const auto found = lines_.find(route);
    if (found != lines_.end() && found->second.peer.get() == &peer) lines_.erase(found);
}

void Switchboard::drop(const Route& route, Time now) {
    const std::scoped_lock lock(mutex_);
    const auto line = lines_.find(route);
    if (line == lines_.end()) return;
    line->second.peer->forward(Parcel::Kind::dropped, {}, now);
    lines_.erase(line);
}

Switchboard::Traffic Switchboard::take_traffic() {
    const std::scoped_lock lock(mutex_);
    traffic_.clients = lines_.size();
    return std::exchange(traffic_, {});
}

}  // namespace helipad::net
