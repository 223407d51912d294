#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/dtls/session.hpp"
#include "server/net/datagrams.hpp"
#include "server/net/peer.hpp"

namespace helipad::net {

// Reads the UDP socket, and routes each datagram, still encrypted, to its room's queue. Any thread may make any call,
// so a room's thread reads the socket itself just before a tick, and no datagram has to wake a thread.
class UdpDemux {
public:
    // A datagram for the network thread: from a client that has no room, or beginning a handshake.
    struct UnroutedDatagram {
        UdpRoute route;
        std::string bytes;
        Time arrived;
    };

    // `on_unrouted` is called once for each burst of unrouted datagrams. It must not call this object.
    UdpDemux(int socket, NetworkCounters& counters, std::function<void()> on_unrouted);

    // Reads until the socket is empty, or up to a limit, so that a flood cannot starve the caller.
    void read();
    // Once this returns nothing, the next unrouted datagram begins a new burst.
    std::optional<UnroutedDatagram> take_unrouted();
    // False if it belongs to no client in a room.
    bool forward(const Datagram& datagram);

    // `session` is the peer's own.
    void add_route(const UdpRoute& route, std::shared_ptr<Peer> peer, const protocol::DtlsSession& session);
    // Does nothing if another peer has the route by now.
    void remove_route(const UdpRoute& route, const Peer& peer);
    // Tells the room that the client at this route, if there is one, is gone.
    void drop_client(const UdpRoute& route, Time now);

    struct ReadStats {
        std::uint64_t datagrams = 0;
        bool any_unrouted = false;
        std::size_t clients = 0;
    };
    // What any thread has read since the last call.
    ReadStats take_stats();

private:
    struct RoutedClient {
        std::shared_ptr<Peer> peer;
        const protocol::DtlsSession* session;
    };

    [[nodiscard]] const RoutedClient* find_client(const Datagram& datagram) const;
    bool route_to_room(const Datagram& datagram, const RoutedClient* client);
    void queue_unrouted(const Datagram& datagram);

    NetworkCounters& counters_;
    std::function<void()> on_unrouted_;
    std::mutex mutex_;
    DatagramReader reader_;
    boost::unordered_flat_map<UdpRoute, RoutedClient, UdpRouteHash> clients_;
    std::deque<UnroutedDatagram> unrouted_;
    bool unrouted_notified_ = false;
    ReadStats stats_;
};

}  // namespace helipad::net
