#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "server/formats/import/level/level.hpp"

// Where a world's entities and tiles are before its first tick.
namespace helipad::formats {

struct PlacedEntity {
    const sim::EntityDef* def = nullptr;
    const sim::EntityDef* root = nullptr;  // itself, unless it is a part
    Pose pose;                             // in the world
    Bounds bounds;
};

std::vector<PlacedEntity> placed_entities(const sim::WorldDef& world);
// Where its path or track puts it, if it has one.
Pose initial_pose(const sim::EntityDef& entity);

struct FilledCells {
    std::size_t count = 0;
    Cell min_cell, max_cell;
};

FilledCells filled_cells(const TileLayer& layer);

// The bounds of its entities and their tracks, its filled cells and its paths. Nothing if it has none of them.
std::optional<Bounds> world_bounds(const sim::WorldDef& world);
// The same without the shapes of its entities.
std::optional<Bounds> bounds_without_entities(const sim::WorldDef& world);
void extend_bounds(std::optional<Bounds>& bounds, const Bounds& more);

}  // namespace helipad::formats
