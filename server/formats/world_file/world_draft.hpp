#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/base/file_source.hpp"
#include "server/formats/world_file/parsing/toml_table.hpp"
#include "server/sim/world/world_def.hpp"

namespace helipad::formats {

struct LevelImport;

// A world while it is being read.
struct WorldDraft {
    FileSource* files = nullptr;  // null where no file may be named
    bool may_lack_colliders = false;
    std::map<std::filesystem::path, std::shared_ptr<const sim::ScriptDef>> scripts;
    std::map<std::filesystem::path, std::shared_ptr<const sim::ControllerDef>> controllers;  // not loaded yet
    std::map<std::filesystem::path, Shape> mesh_files;
    std::map<std::shared_ptr<const Mesh>, Shape> hulls;
    std::size_t baked_points = 0;
    std::size_t world_file_entities = 0;  // they come before the imported ones
    std::vector<std::string> warnings;    // about other files than the world file
    std::size_t omitted_warnings = 0;
    sim::WorldDef world;
    NameRegistry planes{"plane"};
    NameRegistry paths{"path"};
    NameRegistry tile_layers{"tile_layer"};
    NameRegistry entities{"entity"};

    void warn(std::string warning);
};

// Each adds a section of the file to the draft, and may refer to those before it.
void read_settings(const TomlTable& root, WorldDraft& draft);
void read_planes(const TomlTable& root, WorldDraft& draft);
void read_paths(const TomlTable& root, WorldDraft& draft);
void read_tile_layers(const TomlTable& root, WorldDraft& draft);
void read_spawn_points(const TomlTable& root, sim::WorldDef& world);
void read_entities(const TomlTable& root, std::span<LevelImport> imports, WorldDraft& draft);
void read_joints(const TomlTable& root, std::span<LevelImport> imports, WorldDraft& draft);
void read_spawners(const TomlTable& root, WorldDraft& draft);
void read_templates(const TomlTable& root, WorldDraft& draft);
void read_world_script(const TomlTable& root, WorldDraft& draft);

// The file that `value` names. The path is relative to the file that holds the value, or with res:// to its Godot
// project.
std::filesystem::path resolve_file(const TomlValue& value, const WorldDraft& draft, std::string_view what);
// Throws InputError, with the way to build it, if the file has to be built first.
void refuse_typescript(const std::filesystem::path& file, const std::string& source);
// With what it imports. Each file is read once.
std::shared_ptr<const sim::ScriptDef> read_script(const TomlValue& value, WorldDraft& draft);
// The table's `settings`, merged over those of its fallback tables. Empty for none.
std::string read_script_settings(const TomlTable& table);

// Applies the keys `collision_layer` and `collision_mask`.
void read_collision_filter(const TomlTable& table, sim::CollisionFilter& filter);

// Applies the keys `solid`, `climbable` and `one_way` to the tile.
void read_tile_collision(const TomlTable& table, Vec2 tile_size, Tile& tile);
// Warns if the cells are too small for a character's tile events.
void warn_if_cells_too_small(const TomlTable& table, const TileLayer& layer, const sim::CharacterDef& character);

// Pixels per metre for a path on a plane, and 1 for a 3D path.
inline double units_per_meter(const Path& path) {
    return path.plane ? path.plane->pixels_per_meter : 1;
}

// Explains why this position is outside the world's bounds. Empty if it is inside.
std::string out_of_bounds(const sim::WorldDef& world, Vec3 position);

}  // namespace helipad::formats
