#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace helipad::testing {

// What a crowd world holds at scale 1, beside 128 spawn points, 64 helicopters and 64 platforms.
struct CrowdMix {
    int crates = 128;
    int trails = 100;                  // of 20 mobs each
    std::optional<double> spawn_area;  // metres: the side of a square in which all players start
};

// The crowd world, as TOML. At scale 1 it is a square of 400 m, with a view of 60 m. Other scales keep that density.
std::string crowd_toml(double scale, std::uint64_t seed, const CrowdMix& mix = {});

}  // namespace helipad::testing
