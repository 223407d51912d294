#pragma once

#include <span>

#include "server/formats/world_file/imports.hpp"

// Adds what an imported level needs to be playable. None of this changes a world without imports.
namespace helipad::formats {

// The bounds that no file has set.
struct UnsetBounds {
    bool kill_height = false, world_radius = false;
};

// Gives characters a layer of their own, if a level has bodies that collide with the rest of layer 1 but not with them.
void separate_characters(std::span<LevelImport> imports, WorldDraft& draft);
// Adds a ground under a map for which the importer chose a floor plane, unless the world has one there.
void add_grounds(std::span<LevelImport> imports, WorldDraft& draft);
void fit_bounds(std::span<const LevelImport> imports, UnsetBounds unset, sim::WorldDef& world);
// If the world file has no spawn points, uses those of the levels, or else searches for a place to stand.
void ensure_spawn_points(std::span<LevelImport> imports, WorldDraft& draft);
void warn_of_missing_ground(std::span<const LevelImport> imports, WorldDraft& draft);

}  // namespace helipad::formats
