#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "protocol/file_source.hpp"
#include "server/formats/table.hpp"
#include "server/sim/definition.hpp"

namespace helipad::formats {

struct Import;

// A world as far as it has been read.
struct Draft {
    FileSource* files = nullptr;  // null where no file may be named
    std::map<std::filesystem::path, std::shared_ptr<const sim::ScriptDef>> scripts;
    std::map<std::filesystem::path, Shape> mesh_files;
    std::map<std::shared_ptr<const Mesh>, Shape> hulls;
    std::size_t baked_points = 0;
    std::size_t typed_entities = 0;     // they come before the imported ones
    std::vector<std::string> warnings;  // about other files than the world file
    std::size_t warnings_left_out = 0;
    sim::WorldDef world;
    Names planes{"plane"};
    Names paths{"path"};
    Names tile_layers{"tile_layer"};
    Names entities{"entity"};

    void warn(std::string warning);
};

// Each adds a section of the file to the draft, and may refer to those before it.
void read_settings(const Table& root, Draft& draft);
void read_planes(const Table& root, Draft& draft);
void read_paths(const Table& root, Draft& draft);
void read_tile_layers(const Table& root, Draft& draft);
void read_spawn_points(const Table& root, sim::WorldDef& world);
void read_entities(const Table& root, std::span<Import> imports, Draft& draft);
void read_spawners(const Table& root, Draft& draft);
void read_templates(const Table& root, Draft& draft);
void read_world_script(const Table& root, Draft& draft);

// The file that `value` names: relative to the one that holds it, or with res:// to its Godot project.
std::filesystem::path file_in(const Value& value, const Draft& draft, std::string_view what);
// Each file is read once.
std::shared_ptr<const sim::ScriptDef> read_script(const Value& value, Draft& draft);
// The table's `settings`, laid over those of the tables beneath it. Empty for none.
std::string read_script_settings(const Table& table);

// Reads `solid`, `climbable` and `one_way` over what the tile has.
void read_matter(const Table& table, Vec2 tile_size, Tile& tile);
// Warns if the cells are too small for a character's tile events.
void check_sensing(const Table& table, const TileLayer& layer, const sim::CharacterDef& character);

// Pixels for a path on a plane, and else 1.
inline double units_per_meter(const Path& path) {
    return path.plane ? path.plane->pixels_per_meter : 1;
}

// Why the simulation would send back something that starts here; empty if it would not.
std::string out_of_bounds(const sim::WorldDef& world, Vec3 position);

}  // namespace helipad::formats
