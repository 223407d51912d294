#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "server/formats/table.hpp"
#include "server/sim/definition.hpp"

namespace helipad::formats {

// A world as far as it has been read.
struct Draft {
    std::vector<std::filesystem::path> files;  // the world file, and then those that it names
    std::map<std::filesystem::path, std::shared_ptr<const sim::ScriptDef>> scripts;
    sim::WorldDef world;
    Names planes{"plane"};
    Names paths{"path"};
    Names tile_layers{"tile_layer"};
    Names entities{"entity"};
};

// Each adds a section of the file to the draft, and may refer to those before it.
void read_settings(const Table& root, sim::WorldDef& world);
void read_planes(const Table& root, Draft& draft);
void read_paths(const Table& root, Draft& draft);
void read_tile_layers(const Table& root, Draft& draft);
void read_spawn_points(const Table& root, sim::WorldDef& world);
void read_entities(const Table& root, Draft& draft);
void read_spawners(const Table& root, Draft& draft);
void read_templates(const Table& root, Draft& draft);
void read_world_script(const Table& root, Draft& draft);

// Each file is read once.
std::shared_ptr<const sim::ScriptDef> read_script(const Value& value, Draft& draft);

// Pixels for a path on a plane, and else 1.
inline double units_per_meter(const Path& path) {
    return path.plane ? path.plane->pixels_per_meter : 1;
}

// Why the simulation would send back something that starts here; empty if it would not.
std::string out_of_bounds(const sim::WorldDef& world, Vec3 position);

}  // namespace helipad::formats
