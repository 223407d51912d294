#pragma once

#include <cstddef>
#include <span>

// A room's demand is the share of a thread's time that its ticks need, and a thread's load is the sum of its rooms'.
namespace helipad::hosting {

// The load that a thread would have if none of its rooms needed more than this one. That is the whole load for the most
// demanding room, and little for a quiet room beside it.
double fair_load(std::span<const double> demands, double own_demand);

struct RoomPlacement {
    std::size_t thread = 0;
    double demand = 0;
};

// Moves rooms off overloaded threads, the quietest first, while another thread has time for them.
void rebalance(std::span<RoomPlacement> rooms, std::size_t threads);

}  // namespace helipad::hosting
