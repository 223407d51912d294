#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/input_error.hpp"
#include "server/formats/import/level/selectors.hpp"
#include "server/sim/world/world_def.hpp"

// The result of importing an editor's file. It is in world space, but not yet checked against the limits of a
// world, and its names need not be unique.
namespace helipad::formats {

// What a world file says of a layer or a tile.
struct LayerKeys {
    std::optional<bool> solid, climbable, one_way, skip;
    std::optional<double> depth;
};

struct ImportRequest {
    std::filesystem::path file;
    // For 2D content. Without one the importer chooses a floor or a wall, and a scale that suits the level.
    std::optional<Plane> plane;
    // For 3D content.
    Pose pose;
    Vec3 scale{1, 1, 1};
    // The importer keeps the objects to which the world file gives a kind or a movement, and their children.
    Selections<sim::EntityKind> kinds;
    Selections<bool> movements, skips;
    Selections<LayerKeys> layers, tiles;
    std::optional<PlaneKind> view;  // of the plane that the importer chooses

    [[nodiscard]] std::optional<sim::EntityKind> kind_for(const std::string& name, const SourceLocation& source) const {
        const std::optional<sim::EntityKind> kind = selected(kinds, name, source);
        return !kind && selected(movements, name, source) ? sim::EntityKind::platform : kind;
    }
};

[[noreturn]] inline void fail_at(const SourceLocation& source, std::string_view why) {
    throw InputError(source.file, source.line, (source.place.empty() ? "" : source.place + ": ").append(why));
}

// Helipad's own keys, as the editor holds them in metadata or properties: a JSON object, or empty for none. A key that
// the world file does not know for such a thing is the game's own, and ends up in its `data`.
using EditorKeys = std::string;

struct LevelEntity {
    SourceLocation source;
    // Its `name` is the editor's, and its `parent` empty. A mesh may have any number of triangles.
    sim::EntityDef def;
    std::optional<std::size_t> parent;  // for a part: its parent's index in the level's entities
    EditorKeys keys;                    // these override `def`
    bool yields_name = false;           // to any other entity that has the same
};

struct LevelJoint {
    SourceLocation source;
    std::string name;
    std::optional<std::size_t> a;  // indices in the level's entities; without `a`, it holds on to the world
    std::size_t b = 0;
    sim::JointSpec spec;  // its `anchor_b` and its axis are in the world
};

struct LevelPath {
    SourceLocation source;
    std::shared_ptr<const Path> path;
};

struct LevelLayer {
    SourceLocation source;
    TileLayer layer;
    EditorKeys keys;  // such as `depth`, or `solid` for all its tiles
};

// Calls `visit(cell, tile)` for each filled cell of a chunk, row by row.
template <typename Visit>
void for_each_tile(const TileLayer& layer, Cell chunk, const Chunk& cells, const Visit& visit) {
    for (std::int32_t slot = 0; slot < chunk_side * chunk_side; ++slot) {
        const TileIndex index = cells[static_cast<std::size_t>(slot)];
        if (index != 0)
            visit(Cell{chunk.x * chunk_side + slot % chunk_side, chunk.y * chunk_side + slot / chunk_side},
                  layer.tiles[index - 1U]);
    }
}

struct LevelSpawnPoint {
    SourceLocation source;
    sim::SpawnPoint point;
};

struct SkippedItem {
    SourceLocation source;
    std::string why;        // and what to do about it, where something can be done
    bool warning = false;   // it would have mattered to play; a sprite or a sound would not
    bool collides = false;  // it is a collider that cannot be reproduced, so the level must not be played without it
};

struct ImportedLevel {
    std::optional<Plane> plane;  // the one that its 2D content lies on, if it has any
    std::string plane_reason;    // why the importer chose a wall or a floor, and how to change that
    std::vector<LevelEntity> entities;
    std::vector<LevelJoint> joints;
    std::vector<LevelPath> paths;
    std::vector<LevelLayer> layers;
    std::vector<SourceLocation> object_layers;
    std::vector<LevelSpawnPoint> spawn_points;
    std::vector<SkippedItem> skipped;
    // The world's top-level keys, which count when the level is the whole world: the root's metadata or the map's
    // properties, over what the project says, such as its gravity.
    EditorKeys settings;
    // Whether characters must leave layer 1 for `character_layer`, which its entities' masks then tell apart.
    bool separates_characters = false;
};

inline constexpr std::uint32_t character_layer = 1U << 31U;

}  // namespace helipad::formats
