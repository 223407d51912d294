#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/base/file_source.hpp"
#include "server/base/memory_files.hpp"
#include "server/formats/world_file/import_report.hpp"
#include "server/sim/world/world_def.hpp"

namespace helipad::formats {

struct LoadedWorld {
    sim::WorldDef def;
    std::vector<std::string> warnings;         // each starts with FILE:LINE
    std::vector<std::filesystem::path> files;  // the given file, and all others that were read or requested
    std::vector<ImportReport> imports;
    std::shared_ptr<const FileTree> copy;  // of its source files; needed for recording
};

// What to do about a level's colliders that cannot be reproduced.
enum class MissingColliders : std::uint8_t { refuse, warn };

// A world file, a Godot scene, a Tiled map or a glTF file. All of these throw InputError.
LoadedWorld load_world(const std::filesystem::path& file, FileSource& files,
                       MissingColliders missing = MissingColliders::refuse);
// From the disk.
LoadedWorld load_world(const std::filesystem::path& file);
// As if that world file on the disk held this text.
LoadedWorld parse_world(std::string_view toml, const std::filesystem::path& file);

// One entity from a JSON object of its world-file keys, checked against `world`. It may not refer to a file or a
// parent. Its default name is its kind.
sim::EntityDef parse_entity(std::string_view json, const sim::WorldDef& world);

// The harbour of server/worlds, which is part of the program.
LoadedWorld load_builtin_world();

}  // namespace helipad::formats
