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

#include "protocol/dtls_session.hpp"
#include "server/net/datagrams.hpp"
#include "server/net/peer.hpp"

namespace helipad::net {

// Reads the UDP socket, and sorts what it finds, still encrypted, into the inboxes of the rooms. Any thread may make
// any call, so a room's thread reads for itself just before a tick, and no datagram has to wake anyone.
class Switchboard {
public:
    // A datagram for the network's thread: from a client that has no room, or beginning a handshake.
    struct Stray {
        Route route;
        std::string bytes;
        Time arrived;
    };

    // `on_stray` is called when the first of a run of strays has come, and must not come back here.
    Switchboard(int socket, Counters& counters, std::function<void()> on_stray);

    // Until the socket is empty, or so much was read that a flood would starve the caller.
    void read();
    // Nothing ends a run.
    std::optional<Stray> take_stray();
    // False if it belongs to no client in a room.
    bool forward(const Datagram& datagram);

    // `session` is the peer's own.
    void connect(const Route& route, std::shared_ptr<Peer> peer, const protocol::DtlsSession& session);
    // Unless another peer has the route by now.
    void disconnect(const Route& route, const Peer& peer);
    // Tells the room that the client at this route, if there is one, is gone.
    void drop(const Route& route, Time now);

    struct Traffic {
        std::uint64_t datagrams = 0;
        bool strays = false;
        std::size_t clients = 0;
    };
    // What any thread has read since the last call.
    Traffic take_traffic();

private:
    struct Line {
        std::shared_ptr<Peer> peer;
        const protocol::DtlsSession* session;
    };

    [[nodiscard]] const Line* line_of(const Datagram& datagram) const;
    bool pass_to_room(const Datagram& datagram, const Line* line);
    void keep_stray(const Datagram& datagram);

    Counters& counters_;
    std::function<void()> on_stray_;
    std::mutex mutex_;
    DatagramReader reader_;
    boost::unordered_flat_map<Route, Line, RouteHash> lines_;
    std::deque<Stray> strays_;
    bool strays_announced_ = false;
    Traffic traffic_;
};

}  // namespace helipad::net
