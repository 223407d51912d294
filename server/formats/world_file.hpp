#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "server/sim/definition.hpp"

namespace helipad::formats {

struct LoadedWorld {
    sim::WorldDef def;
    std::vector<std::string> warnings;         // each starts with FILE:LINE
    std::vector<std::filesystem::path> files;  // all that it was made from
};

// Both throw InputError.
LoadedWorld load_world(const std::filesystem::path& file);
LoadedWorld parse_world(std::string_view toml, const std::filesystem::path& file);

// The harbour of server/worlds, which is part of the program.
LoadedWorld load_builtin_world();

}  // namespace helipad::formats
