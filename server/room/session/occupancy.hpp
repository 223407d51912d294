#pragma once

namespace helipad::room {

// Who is in a room, counting those who have dropped and may still resume.
struct Occupancy {
    int players = 0;
    int spectators = 0;
    int max_players = 0;
    int max_spectators = 0;

    [[nodiscard]] bool empty() const { return players + spectators == 0; }
    bool operator==(const Occupancy&) const = default;
};

}  // namespace helipad::room
