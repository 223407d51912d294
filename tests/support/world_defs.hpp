#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/sim/world/world_def.hpp"

// Pieces of worlds, for tests and benchmarks.
namespace helipad::scenes {

inline sim::EntityDef box(std::string name, sim::EntityKind kind, Vec3 size, Vec3 position) {
    return {.name = std::move(name), .kind = kind, .shape = {.size = size}, .pose = {position}};
}

inline sim::EntityDef solid(std::string name, Vec3 size, Vec3 position) {
    return box(std::move(name), sim::EntityKind::solid, size, position);
}

// `position` is relative to the parent.
inline sim::EntityDef part(std::string name, std::string parent, Vec3 size, Vec3 position) {
    sim::EntityDef def = solid(std::move(name), size, position);
    def.parent = std::move(parent);
    return def;
}

// 400 m square, with its top at height 0.
inline sim::EntityDef ground() {
    return solid("ground", {400, 1, 400}, {0, -0.5, 0});
}

// 1 m a side, and 20 kg.
inline sim::EntityDef crate(std::string name, Vec3 position, Vec3 velocity = {}) {
    sim::EntityDef def = box(std::move(name), sim::EntityKind::crate, {1, 1, 1}, position);
    def.velocity = velocity;
    return def;
}

inline sim::EntityDef mob(std::string name, Vec3 position, Vec3 velocity = {}) {
    return {.name = std::move(name),
            .kind = sim::EntityKind::mob,
            .shape = {.type = ShapeType::sphere, .radius = 0.4},
            .pose = {position},
            .velocity = velocity};
}

// 1.5 m high, with two seats, and tuned to be lively.
inline sim::EntityDef helicopter(std::string name, Vec3 position) {
    sim::EntityDef def = box(std::move(name), sim::EntityKind::helicopter, {2, 1.5, 5}, position);
    def.mass = 800;
    def.seats = {{0, -0.5, -1}, {0, -0.5, 1}};
    def.helicopter = {.power = 6, .torque_power = 4, .drag = 30, .angular_drag = 3000, .power_filter_factor = 2};
    return def;
}

// A platform named "deck", 16 m square, whose top starts at height 0.
inline sim::EntityDef deck(Vec3 velocity = {}, Vec3 spin = {}) {
    sim::EntityDef def = box("deck", sim::EntityKind::platform, {16, 0.5, 16}, {0, -0.25, 0});
    def.velocity = velocity;
    def.spin = spin;
    return def;
}

// Goes from where it is by `route` and back, reversing at full speed.
inline sim::EntityDef shuttling(sim::EntityDef def, Vec3 route, double speed) {
    const std::vector<CurvePoint> ends{{def.pose.position}, {def.pose.position + route}};
    def.follow = PathFollow{.path = std::make_shared<const Path>(def.name + "-route", std::nullopt, ends, 0.2),
                            .speed = speed,
                            .ping_pong = true,
                            .cubic = false,
                            .rotates = false};
    return def;
}

// Goes round a level circle from where it is, turning as it goes. It sets off towards -Z.
inline sim::EntityDef circling(sim::EntityDef def, double radius, double speed) {
    constexpr double handle = 0.5523;
    const Vec3 centre = def.pose.position - right_axis * radius;
    std::vector<CurvePoint> anchors;
    for (const Vec3 out : {right_axis, forward_axis, -right_axis, -forward_axis, right_axis}) {
        const Vec3 ahead = cross(up_axis, out) * (radius * handle);
        anchors.push_back({centre + out * radius, -ahead, ahead});
    }
    def.follow = PathFollow{.path = std::make_shared<const Path>(def.name + "-circle", std::nullopt, anchors, 0.2),
                            .speed = speed};
    return def;
}

// A layer named "tiles" with cells of 1 m, drawn from cell `first`: '#' is solid, 'H' a ladder and '*' just a mark.
inline TileLayer tiles(PlaneKind kind, const std::vector<std::string>& rows, Cell first = {}) {
    TileLayer layer{.name = "tiles", .plane = {.name = "map", .kind = kind, .pixels_per_meter = 16}};
    layer.tiles = {{.name = "wall", .solid = true}, {.name = "ladder", .climbable = true}, {.name = "mark"}};
    Cell cell = first;
    for (const std::string& row : rows) {
        for (const char letter : row) {
            const std::size_t tile = std::string_view("#H*").find(letter);
            if (tile != std::string_view::npos) layer.set(cell, static_cast<TileIndex>(tile + 1));
            ++cell.x;
        }
        cell = {first.x, cell.y + 1};
    }
    return layer;
}

// With one spawn point. It lists the paths and planes that its pieces use.
inline sim::WorldDef world_of(std::vector<sim::EntityDef> entities, Vec3 spawn = {},
                              std::vector<TileLayer> layers = {}) {
    sim::WorldDef def{
        .name = "test", .tile_layers = std::move(layers), .spawn_points = {{spawn}}, .entities = std::move(entities)};
    for (const sim::EntityDef& entity : def.entities)
        if (entity.follow) def.paths.push_back(entity.follow->path);
    for (const TileLayer& layer : def.tile_layers) def.planes.push_back(layer.plane);
    return def;
}

}  // namespace helipad::scenes
