#pragma once

#include <cstdint>

#include "core/base/time.hpp"
#include "server/room/join/room_spec.hpp"
#include "server/room/room.hpp"

namespace helipad::hosting {

using room::RoomSpec;

// Owns a room and what goes with it, such as its saves and metrics. It is created, used and destroyed on the room's
// thread, which may change between two calls.
class RoomHost {
public:
    virtual ~RoomHost() = default;

    virtual room::Room& room() = 0;
    virtual void before_tick(Time /*now*/) {}
    // `took` includes reading the tick's input and sending its packets.
    virtual void after_tick(Time /*now*/, Duration /*took*/) {}
    // A few times a second, whether the room ticks or not.
    virtual void maintain(Time /*now*/) {}
    // The room expires or is closed, or the server stops. Called once, before the players are sent away; but not if
    // the room has thrown, which may have left it halfway through a tick.
    virtual void before_close(Time /*now*/) {}
    // While this is false, the room does not expire.
    [[nodiscard]] virtual bool saved() const { return true; }
};

struct RoomStatus {
    RoomSpec spec;
    // Those who may still resume are counted.
    int players = 0;
    int spectators = 0;
    int max_players = 0;
    bool ticking = false;
    Tick tick = 0;
    std::uint64_t ticks = 0;
    std::uint64_t overruns = 0;  // ticks that took longer than their period
    std::uint64_t skipped_ticks = 0;
};

}  // namespace helipad::hosting
