#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/input_error.hpp"
#include "server/sim/world/world_def.hpp"

// The result of importing an editor's file. It is in world space, but not yet checked against the limits of a
// world, and its names need not be unique.
namespace helipad::formats {

struct ImportRequest {
    std::filesystem::path file;
    // For 2D content. Without one the importer chooses a floor or a wall, and a scale that suits the level.
    std::optional<Plane> plane;
    // For 3D content.
    Pose pose;
    Vec3 scale{1, 1, 1};
    // The kinds that the world file assigns, by name or node path. The importer then keeps those objects and their
    // children.
    std::map<std::string, sim::EntityKind> kinds;

    [[nodiscard]] std::optional<sim::EntityKind> kind_for(const std::string& name, const std::string& place) const {
        const auto found = kinds.contains(place) ? kinds.find(place) : kinds.find(name);
        return found != kinds.end() ? std::optional(found->second) : std::nullopt;
    }
};

// Where in the editor's files something comes from.
struct SourceLocation {
    std::filesystem::path file;
    std::size_t line = 0;  // 0 where the format has none
    std::string place;     // the node's path from the root, or the groups, layer and object, joined by "/"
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

struct LevelSpawnPoint {
    SourceLocation source;
    sim::SpawnPoint point;
};

struct SkippedItem {
    SourceLocation source;
    std::string why;       // and what to do about it, where something can be done
    bool warning = false;  // it would have mattered to play; a sprite or a sound would not
};

struct ImportedLevel {
    std::optional<Plane> plane;  // the one that its 2D content lies on, if it has any
    std::vector<LevelEntity> entities;
    std::vector<LevelPath> paths;
    std::vector<LevelLayer> layers;
    std::vector<LevelSpawnPoint> spawn_points;
    std::vector<SkippedItem> skipped;
    // The world's top-level keys, which count when the level is the whole world: the root's metadata or the map's
    // properties, over what the project says, such as its gravity.
    EditorKeys settings;
};

}  // namespace helipad::formats
