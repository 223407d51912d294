#include "server/net/udp/udp_demux.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace helipad::net {
namespace {

constexpr int max_calls_per_read = 48;
constexpr std::size_t max_unrouted_datagrams = 4096;

}  // namespace

UdpDemux::UdpDemux(int socket, NetworkCounters& counters, std::function<void()> on_unrouted)
    : counters_(counters), on_unrouted_(std::move(on_unrouted)), reader_(socket) {}

void UdpDemux::read() {
    const std::scoped_lock lock(mutex_);
    std::uint64_t received = 0;
    std::uint64_t bytes = 0;
    for (int call = 0; call < max_calls_per_read; ++call) {
        const std::span<const Datagram> datagrams = reader_.read();
        // In a loop of their own, the lookups wait for memory together and not in turn.
        std::array<const RoutedClient*, datagrams_per_call> clients{};
        std::ranges::transform(datagrams, clients.begin(), std::bind_front(&UdpDemux::find_client, this));
        for (std::size_t index = 0; index < datagrams.size(); ++index) {
            bytes += datagrams[index].bytes.size();
            if (!route_to_room(datagrams[index], clients[index])) queue_unrouted(datagrams[index]);
        }
        received += datagrams.size();
        if (datagrams.size() < datagrams_per_call) break;
    }
    stats_.datagrams += received;
    count(counters_.datagrams_received, received);
    count(counters_.bytes_received, bytes);
    if (!unrouted_.empty() && !std::exchange(unrouted_notified_, true)) on_unrouted_();
}

const UdpDemux::RoutedClient* UdpDemux::find_client(const Datagram& datagram) const {
    const auto found = clients_.find(datagram.route);
    return found != clients_.end() ? &found->second : nullptr;
}

bool UdpDemux::route_to_room(const Datagram& datagram, const RoutedClient* client) {
    if (client == nullptr || client->session->is_new_hello(datagram.bytes)) return false;
    Peer& peer = *client->peer;
    if (peer.over_quota()) {
        count(counters_.excess_datagrams);
    } else {
        peer.enqueue(InboundMessage::Kind::datagram, datagram.bytes, datagram.arrived);
    }
    return true;
}

void UdpDemux::queue_unrouted(const Datagram& datagram) {
    if (!protocol::DtlsSession::is_well_formed(datagram.bytes)) return count(counters_.noise_datagrams);
    if (unrouted_.size() >= max_unrouted_datagrams) return count(counters_.excess_datagrams);
    stats_.any_unrouted = true;
    unrouted_.push_back({datagram.route, std::string(datagram.bytes), datagram.arrived});
}

std::optional<UdpDemux::UnroutedDatagram> UdpDemux::take_unrouted() {
    const std::scoped_lock lock(mutex_);
    if (unrouted_.empty()) {
        unrouted_notified_ = false;
        return std::nullopt;
    }
    UnroutedDatagram unrouted = std::move(unrouted_.front());
    unrouted_.pop_front();
    return unrouted;
}

bool UdpDemux::forward(const Datagram& datagram) {
    const std::scoped_lock lock(mutex_);
    return route_to_room(datagram, find_client(datagram));
}

void UdpDemux::add_route(const UdpRoute& route, std::shared_ptr<Peer> peer, const protocol::DtlsSession& session) {
    const std::scoped_lock lock(mutex_);
    clients_[route] = {std::move(peer), &session};
}

void UdpDemux::remove_route(const UdpRoute& route, const Peer& peer) {
    const std::scoped_lock lock(mutex_);
    const auto found = clients_.find(route);
    if (found != clients_.end() && found->second.peer.get() == &peer) clients_.erase(found);
}

void UdpDemux::drop_client(const UdpRoute& route, Time now) {
    const std::scoped_lock lock(mutex_);
    const auto client = clients_.find(route);
    if (client == clients_.end()) return;
    client->second.peer->enqueue(InboundMessage::Kind::dropped, {}, now);
    clients_.erase(client);
}

UdpDemux::ReadStats UdpDemux::take_stats() {
    const std::scoped_lock lock(mutex_);
    stats_.clients = clients_.size();
    return std::exchange(stats_, {});
}

}  // namespace helipad::net
