#pragma once

#include <cstdint>
#include <string>

namespace helipad::testing {

// The crowd world, as TOML. Scale 1 has 128 spawn points, 64 helicopters, 64 platforms, 128 crates and 2,000 mobs on
// a square of 400 m, with a view of 60 m. Other scales keep that density.
std::string crowd_toml(double scale, std::uint64_t seed);

}  // namespace helipad::testing
