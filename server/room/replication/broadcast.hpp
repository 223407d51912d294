#pragma once

#include <span>

#include "server/room/game/game.hpp"
#include "server/room/replication/connection.hpp"

namespace helipad::room {

// A connection that has joined.
struct Viewer {
    Connection* connection;
    Vec3 eye;
};

// Keeps the viewers of one world up to date with it.
class Broadcast {
public:
    Broadcast(Game& game, Counters& counters, bool snapshots)
        : game_(game), counters_(counters), stage_(game.world()), snapshots_(snapshots) {}

    // Call after each step.
    void send(std::span<const Viewer> viewers, Time now);

private:
    void update_views(std::span<const Viewer> viewers);

    Game& game_;
    Counters& counters_;
    Stage stage_;
    bool snapshots_;
};

}  // namespace helipad::room
