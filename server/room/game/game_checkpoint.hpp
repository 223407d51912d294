#pragma once

#include <vector>

#include "server/script/checkpoint.hpp"
#include "server/sim/checkpoint/checkpoint.hpp"
#include "server/sim/checkpoint/last_positions.hpp"

namespace helipad::room {

// A game between two steps. It shares nothing that changes, so another thread may read it.
struct GameCheckpoint {
    sim::WorldCheckpoint world;
    script::ScriptCheckpoint scripts;
    std::vector<sim::LastPosition> players;  // those longest gone first
};

}  // namespace helipad::room
