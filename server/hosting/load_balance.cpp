#include "server/hosting/load_balance.hpp"

#include <algorithm>
#include <vector>

namespace helipad::hosting {

double fair_load(std::span<const double> demands, double own_demand) {
    double load = 0;
    for (const double demand : demands) load += std::min(demand, own_demand);
    return load;
}

void rebalance(std::span<RoomPlacement> rooms, std::size_t threads) {
    // The gap between the two keeps rooms from going back and forth.
    constexpr double overloaded = 0.85;
    constexpr double comfortable = 0.7;
    std::vector<double> loads(threads);
    std::vector<RoomPlacement*> ticking;
    for (RoomPlacement& room : rooms) {
        loads[room.thread] += room.demand;
        if (room.demand > 0) ticking.push_back(&room);
    }
    std::ranges::stable_sort(ticking, {}, &RoomPlacement::demand);
    for (RoomPlacement* room : ticking) {
        const auto least = std::ranges::min_element(loads);
        if (loads[room->thread] <= overloaded || *least + room->demand > comfortable) continue;
        loads[room->thread] -= room->demand;
        *least += room->demand;
        room->thread = static_cast<std::size_t>(least - loads.begin());
    }
}

}  // namespace helipad::hosting
