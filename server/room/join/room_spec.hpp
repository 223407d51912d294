#pragma once

#include <cstdint>
#include <string>

namespace helipad::room {

// A world that rooms can be made of.
struct WorldInfo {
    std::string name;
    int max_players = 0;
    int max_spectators = 0;
};

struct RoomSpec {
    std::string name;        // or an unlisted room's code
    std::string world;       // one of those on offer
    bool listed = true;      // a join that names no room may land here
    bool permanent = false;  // it stops ticking when empty, but never expires
};

// The result of opening or closing a room.
enum class RoomOutcome : std::uint8_t {
    done,
    exists,
    no_such_world,
    no_such_room,
    too_many,
    bad_name,
    draining,
    failed,
};

}  // namespace helipad::room
