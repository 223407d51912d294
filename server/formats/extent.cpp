#include "server/formats/extent.hpp"

#include <string_view>
#include <unordered_map>

#include "server/formats/meshes.hpp"

namespace helipad::formats {
namespace {

// A mesh may lie far to one side of its origin.
Bounds tight_bounds(const Shape& shape, const Pose& pose) {
    if (!shape.mesh) return bounds_of(shape, pose);
    const Bounds own = bounds_around(shape.mesh->vertices);
    return bounds_of(Shape{.size = own.max - own.min}, pose * Pose{lerp(own.min, own.max, 0.5), {}});
}

}  // namespace

Pose first_pose(const sim::EntityDef& entity) {
    return sample({.start = entity.pose, .follow = entity.follow, .track = entity.track}, 0).pose;
}

std::vector<Placed> placed_entities(const sim::WorldDef& world) {
    std::unordered_map<std::string_view, const sim::EntityDef*> named;
    for (const sim::EntityDef& entity : world.entities) named.emplace(entity.name, &entity);
    std::vector<Placed> placed;
    placed.reserve(world.entities.size());
    for (const sim::EntityDef& entity : world.entities) {
        const sim::EntityDef* whole = entity.parent.empty() ? &entity : named.at(entity.parent);
        const Pose pose = whole == &entity ? first_pose(entity) : first_pose(*whole) * entity.pose;
        placed.push_back({&entity, whole, pose, tight_bounds(entity.shape, pose)});
    }
    return placed;
}

FilledCells filled_cells(const TileLayer& layer) {
    FilledCells filled;
    for (const auto& [chunk, cells] : layer.chunks) {
        for_each_tile(layer, chunk, cells, [&](Cell cell, const Tile&) {
            if (filled.count++ == 0) filled.least = filled.greatest = cell;
            filled.least = {std::min(filled.least.x, cell.x), std::min(filled.least.y, cell.y)};
            filled.greatest = {std::max(filled.greatest.x, cell.x), std::max(filled.greatest.y, cell.y)};
        });
    }
    return filled;
}

std::optional<Bounds> extent_of(const sim::WorldDef& world) {
    std::optional<Bounds> bounds = extent_without_entities(world);
    for (const Placed& entity : placed_entities(world)) extend(bounds, entity.bounds);
    return bounds;
}

std::optional<Bounds> extent_without_entities(const sim::WorldDef& world) {
    std::optional<Bounds> bounds;
    for (const sim::EntityDef& entity : world.entities) {
        if (!entity.track) continue;
        for (const Track::Key& key : entity.track->keys) extend(bounds, {key.position, key.position});
    }
    for (const TileLayer& layer : world.tile_layers) {
        const FilledCells filled = filled_cells(layer);
        if (filled.count == 0) continue;
        const auto [shape, pose] = layer.block(filled.least, filled.greatest);
        extend(bounds, bounds_of(shape, pose));
    }
    for (const auto& path : world.paths)
        if (!path->anchors.empty()) extend(bounds, path->bounds);
    return bounds;
}

void extend(std::optional<Bounds>& bounds, const Bounds& more) {
    bounds = merged(bounds.value_or(more), more);
}

}  // namespace helipad::formats
