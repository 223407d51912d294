#pragma once

#include <filesystem>
#include <optional>
#include <ostream>

#include "server/sim/world/world_def.hpp"

namespace helipad::cli {

struct SimulateOptions {
    Tick ticks = 0;
    Tick every = 1;
    std::optional<std::filesystem::path> inputs;
};

// Runs a room on a virtual clock, and prints a JSON line for tick 0 and for every `every` ticks.
// Throws InputError.
void simulate(sim::WorldDef def, const SimulateOptions& options, std::ostream& out);

}  // namespace helipad::cli
