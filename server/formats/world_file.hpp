#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/file_source.hpp"
#include "protocol/memory_files.hpp"
#include "server/formats/level/level.hpp"
#include "server/sim/definition.hpp"

namespace helipad::formats {

// What became of an editor's file.
struct ImportReport {
    std::filesystem::path file;
    std::optional<Plane> plane;
    Vec3 scale{1, 1, 1};
    std::size_t layers = 0, paths = 0, spawn_points = 0;
    std::map<std::string, std::size_t> entities;  // by kind, or as "part"
    std::vector<std::string> moving_platforms;
    std::vector<std::string> additions;  // what it needed to be playable, such as a ground
    std::vector<Skipped> skipped;
};

// Those that were skipped for one reason. The groups that warn come first.
using SkippedGroup = std::vector<const Skipped*>;
std::vector<SkippedGroup> grouped(const std::vector<Skipped>& skipped);

struct LoadedWorld {
    sim::WorldDef def;
    std::vector<std::string> warnings;         // each starts with FILE:LINE
    std::vector<std::filesystem::path> files;  // the one that was given, and all others that were read or sought
    std::vector<ImportReport> imports;
    std::shared_ptr<const FileTree> copy;  // of what it was loaded from; only a world that has one can be recorded
};

// A world file, a Godot scene, a Tiled map or a glTF file. All of these throw InputError.
LoadedWorld load_world(const std::filesystem::path& file, FileSource& files);
// From the disk.
LoadedWorld load_world(const std::filesystem::path& file);
// As if that world file on the disk held this text.
LoadedWorld parse_world(std::string_view toml, const std::filesystem::path& file);

// One entity from a JSON object of its world-file keys, checked against `world`. It names no file and no parent.
// Without a name it is called after its kind.
sim::EntityDef parse_entity(std::string_view json, const sim::WorldDef& world);

// The harbour of server/worlds, which is part of the program.
LoadedWorld load_builtin_world();

}  // namespace helipad::formats
