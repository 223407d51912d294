#include "server/formats/world_file/world_bounds.hpp"

#include <string_view>
#include <unordered_map>

#include "server/formats/world_file/mesh_tools.hpp"

namespace helipad::formats {
namespace {

// A mesh may lie far to one side of its origin.
Bounds tight_bounds(const Shape& shape, const Pose& pose) {
    if (!shape.mesh) return bounds_of(shape, pose);
    const Bounds own = bounds_around(shape.mesh->vertices);
    return bounds_of(Shape{.size = own.max - own.min}, pose * Pose{lerp(own.min, own.max, 0.5), {}});
}

}  // namespace

Pose initial_pose(const sim::EntityDef& entity) {
    return sample({.start = entity.pose, .follow = entity.follow, .track = entity.track}, 0).pose;
}

std::vector<PlacedEntity> placed_entities(const sim::WorldDef& world) {
    std::unordered_map<std::string_view, const sim::EntityDef*> named;
    for (const sim::EntityDef& entity : world.entities) named.emplace(entity.name, &entity);
    std::vector<PlacedEntity> placed;
    placed.reserve(world.entities.size());
    for (const sim::EntityDef& entity : world.entities) {
        const sim::EntityDef* root = entity.parent.empty() ? &entity : named.at(entity.parent);
        const Pose pose = root == &entity ? initial_pose(entity) : initial_pose(*root) * entity.pose;
        placed.push_back({&entity, root, pose, tight_bounds(entity.shape, pose)});
    }
    return placed;
}

FilledCells filled_cells(const TileLayer& layer) {
    FilledCells filled;
    for (const auto& [chunk, cells] : layer.chunks) {
        for_each_tile(layer, chunk, cells, [&](Cell cell, const Tile&) {
            if (filled.count++ == 0) filled.min_cell = filled.max_cell = cell;
            filled.min_cell = {std::min(filled.min_cell.x, cell.x), std::min(filled.min_cell.y, cell.y)};
            filled.max_cell = {std::max(filled.max_cell.x, cell.x), std::max(filled.max_cell.y, cell.y)};
        });
    }
    return filled;
}

std::optional<Bounds> world_bounds(const sim::WorldDef& world) {
    std::optional<Bounds> bounds = bounds_without_entities(world);
    for (const PlacedEntity& entity : placed_entities(world))
        if (entity.root->kind != sim::EntityKind::trigger) extend_bounds(bounds, entity.bounds);
    return bounds;
}

std::optional<Bounds> bounds_without_entities(const sim::WorldDef& world) {
    std::optional<Bounds> bounds;
    for (const sim::EntityDef& entity : world.entities) {
        if (!entity.track) continue;
        for (const Track::Keyframe& key : entity.track->keys) extend_bounds(bounds, {key.position, key.position});
    }
    for (const TileLayer& layer : world.tile_layers) {
        const FilledCells filled = filled_cells(layer);
        if (filled.count == 0) continue;
        const auto [shape, pose] = layer.box_of(filled.min_cell, filled.max_cell);
        extend_bounds(bounds, bounds_of(shape, pose));
    }
    for (const auto& path : world.paths)
        if (!path->anchors.empty()) extend_bounds(bounds, path->bounds);
    return bounds;
}

void extend_bounds(std::optional<Bounds>& bounds, const Bounds& more) {
    bounds = merged(bounds.value_or(more), more);
}

}  // namespace helipad::formats
