#pragma once

#include <span>
#include <vector>

#include "server/room/game/game.hpp"
#include "server/room/replication/connection.hpp"

namespace helipad::room {

// A connection that has joined.
struct Viewer {
    Connection* connection;
    Vec3 viewpoint;
};

// Replicates one world: on each tick it updates the views that are due, and has their connections send snapshots.
class Replicator {
public:
    Replicator(Game& game, RoomCounters& counters, bool snapshots)
        : game_(game), counters_(counters), cache_(game.world()), sends_snapshots_(snapshots) {}

    // Call after each step. `load` is as for Room::set_load.
    void send(std::span<const Viewer> viewers, Time now, double load);

private:
    void assign_phases(std::span<const Viewer> viewers);
    SendSchedule make_schedule(int phase, Time now);
    [[nodiscard]] const SendSchedule& schedule_of(const Connection& connection) const;
    void refresh_cache();
    void update_views();

    Game& game_;
    RoomCounters& counters_;
    SnapshotCache cache_;
    bool sends_snapshots_;
    LoadShedder shedder_;
    Tick next_full_refresh_ = 0;
    std::vector<SendSchedule> schedules_;  // by phase
    std::vector<Viewer> due_viewers_;      // those whose views are updated on this tick
};

}  // namespace helipad::room
