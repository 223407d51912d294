#pragma once

#include <string>
#include <vector>

#include "tests/support/prediction_trial.hpp"

// What the shipped controllers must do on a bad network, besides being predicted. Tests and benchmarks share it.
namespace helipad::testing {

// The height of its top, in metres.
struct Hop {
    double drawn = 0, on_server = 0;
};

// The platformer's jump is held for 3 to 7 frames in turn.
std::vector<Hop> short_hops(int count, std::uint64_t seed, ClientTrace* trace = nullptr);

struct ShootingRange {
    std::string name;
    std::string level;
};
std::vector<ShootingRange> shooting_ranges();

// The player's camera follows another player, who strafes 15 m away, as drawn or `aside` metres beside that. Returns
// how many of the shots hit.
int count_hits(const ShootingRange& range, int shots, double aside, std::uint64_t seed, ClientTrace* trace = nullptr);

struct FlightComparison {
    double largest_gap = 0, travelled = 0;  // metres
};

// The built-in helicopter and the shipped controller get the same inputs for 12 s, from the ground.
FlightComparison compare_helicopters();

}  // namespace helipad::testing
