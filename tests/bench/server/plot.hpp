#pragma once

#include <span>
#include <string>

#include "tests/bench/server/measure.hpp"

namespace helipad::testing {

// Processor time and memory against players, side by side. A hollow dot has shed snapshots.
std::string plot_svg(std::span<const ServerCost> costs);

}  // namespace helipad::testing
