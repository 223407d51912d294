#pragma once

#include <vector>

#include "server/script/checkpoint.hpp"
#include "server/sim/checkpoint/checkpoint.hpp"
#include "server/sim/checkpoint/guestbook.hpp"

namespace helipad::room {

// A game between two steps. It shares nothing that changes, so another thread may read it.
struct Checkpoint {
    sim::Checkpoint world;
    script::Checkpoint scripts;
    std::vector<sim::LastSeen> players;  // those longest gone first
};

}  // namespace helipad::room
