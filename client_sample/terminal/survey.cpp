#include "client_sample/terminal/survey.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "client_sample/terminal/picture.hpp"
#include "protocol/text.hpp"

namespace helipad::terminal {
namespace {

using client::Scene;
using client::SceneEntity;
using MaybeExtent = std::optional<Extent>;

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double parallel = 1e-12;

// These take a line, origin + t * direction, and give the values of t that are inside.
MaybeExtent within_slab(double origin, double direction, double half_width) {
    if (std::abs(direction) < parallel) {
        return std::abs(origin) <= half_width ? MaybeExtent{{-endless, endless}} : std::nullopt;
    }
    const double middle = -origin / direction;
    const double half = half_width / std::abs(direction);
    return Extent{middle - half, middle + half};
}

MaybeExtent within_radius(Vec3 origin, Vec3 direction, double radius) {
    const double pace = dot(direction, direction);
    if (pace < parallel) return length(origin) <= radius ? MaybeExtent{{-endless, endless}} : std::nullopt;
    const double middle = -dot(origin, direction) / pace;
    const Vec3 nearest = origin + direction * middle;
    const double spare = radius * radius - dot(nearest, nearest);
    if (spare < 0) return std::nullopt;
    const double half = std::sqrt(spare / pace);
    return Extent{middle - half, middle + half};
}

MaybeExtent both(MaybeExtent a, MaybeExtent b) {
    if (!a || !b || a->top < b->bottom || b->top < a->bottom) return std::nullopt;
    return Extent{std::max(a->bottom, b->bottom), std::min(a->top, b->top)};
}

MaybeExtent either(MaybeExtent a, MaybeExtent b) {
    if (!a || !b) return a ? a : b;
    return Extent{std::min(a->bottom, b->bottom), std::max(a->top, b->top)};
}

MaybeExtent within_cylinder(Vec3 origin, Vec3 direction, double radius, double half_height) {
    return both(within_radius(level(origin), level(direction), radius),
                within_slab(origin.y, direction.y, half_height));
}

void add_tile_rows(std::vector<Solid>& solids, const TileLayer& layer, Cell chunk, const Chunk& cells) {
    const Cell corner{chunk.x * chunk_side, chunk.y * chunk_side};
    for (std::int32_t y = 0; y < chunk_side; ++y) {
        const auto at = [&](std::int32_t x) { return cells[static_cast<std::size_t>(y) * chunk_side + x]; };
        for (std::int32_t first = 0, last = 0; first < chunk_side; first = ++last) {
            const TileIndex tile = at(first);
            while (last + 1 < chunk_side && at(last + 1) == tile) ++last;
            if (tile == 0 || tile > layer.tiles.size()) continue;
            const auto block = layer.block({corner.x + first, corner.y + y}, {corner.x + last, corner.y + y});
            solids.push_back({.shape = block.shape, .pose = block.pose, .tile = &layer.tiles[tile - 1]});
        }
    }
}

bool can_be_stood_on(const Solid& solid) {
    if (solid.tile != nullptr) return solid.tile->solid;
    return solid.entity->description->kind() != "mob" || is_water(*solid.entity);
}

// The centre, and points towards the corners, for a body that may rest on an edge.
std::vector<Vec3> footprint_of(const SceneEntity& vehicle) {
    const Vec3 reach = bounds_of(vehicle.shape, {}).max * 0.7;
    std::vector<Vec3> points{vehicle.pose.position};
    for (const double x : {-reach.x, reach.x}) {
        for (const double z : {-reach.z, reach.z}) points.push_back(vehicle.pose * Vec3{x, 0, z});
    }
    return points;
}

// Its skids may be parts.
double underside_of(const Scene& scene, const SceneEntity& vehicle) {
    double lowest = bounds_of(vehicle.shape, vehicle.pose).min.y;
    for (const SceneEntity& entity : scene.entities) {
        if (entity.description->parent() != vehicle.id || entity.description->kind() == "mob") continue;
        lowest = std::min(lowest, bounds_of(entity.shape, entity.pose).min.y);
    }
    return lowest;
}

}  // namespace

std::vector<Solid> solids_in(const Scene& scene, const client::Terrain& terrain, Bounds area) {
    area.min.y = -endless;
    area.max.y = endless;
    std::vector<Solid> solids;
    for (const SceneEntity& entity : scene.entities) {
        if (entity.description->kind() != "character" && overlaps(bounds_of(entity.shape, entity.pose), area)) {
            solids.push_back({.shape = entity.shape, .pose = entity.pose, .entity = &entity});
        }
    }
    for (const auto& [name, layer] : terrain.tile_layers) {
        for (const auto& [chunk, cells] : layer.chunks) {
            if (overlaps(layer.chunk_bounds(chunk), area)) add_tile_rows(solids, layer, chunk, cells);
        }
    }
    return solids;
}

std::optional<Extent> vertical_extent(const Shape& shape, const Pose& pose, Vec3 point) {
    const Vec3 origin = inverse(pose) * level(point);
    const Vec3 up = inverse(pose.rotation) * up_axis;
    switch (shape.type) {
        case ShapeType::convex:
        case ShapeType::mesh:
        case ShapeType::box:
            return both(
                within_slab(origin.x, up.x, shape.size.x / 2),
                both(within_slab(origin.y, up.y, shape.size.y / 2), within_slab(origin.z, up.z, shape.size.z / 2)));
        case ShapeType::sphere:
            return within_radius(origin, up, shape.radius);
        case ShapeType::cylinder:
            return within_cylinder(origin, up, shape.radius, shape.height / 2);
        case ShapeType::capsule: {
            const Vec3 cap{0, std::max(0.0, shape.height / 2 - shape.radius), 0};
            return either(
                within_cylinder(origin, up, shape.radius, cap.y),
                either(within_radius(origin - cap, up, shape.radius), within_radius(origin + cap, up, shape.radius)));
        }
    }
    return std::nullopt;
}

std::optional<Surface> surface_below(const Scene& scene, const client::Terrain& terrain,
                                     const std::vector<Vec3>& points, std::uint32_t ignored) {
    Bounds area{points.at(0), points.at(0)};
    for (const Vec3 point : points) area = merged(area, {point, point});

    std::optional<Surface> highest;
    for (const Solid& solid : solids_in(scene, terrain, area)) {
        if (!can_be_stood_on(solid)) continue;
        if (solid.entity != nullptr && whole_of(scene, *solid.entity).id == ignored) continue;
        for (const Vec3 point : points) {
            const auto extent = vertical_extent(solid.shape, solid.pose, point);
            if (extent && extent->top <= point.y && (!highest || extent->top > highest->height)) {
                highest = Surface{extent->top, solid.entity};
            }
        }
    }
    return highest;
}

const SceneEntity& whole_of(const Scene& scene, const SceneEntity& entity) {
    constexpr int max_depth = 16;  // so that a circle of parents cannot hang the game
    const SceneEntity* whole = &entity;
    for (int depth = 0; depth < max_depth && whole->description->has_parent(); ++depth) {
        const SceneEntity* parent = scene.find(whole->description->parent());
        if (parent == nullptr) break;
        whole = parent;
    }
    return *whole;
}

bool is_vehicle(const SceneEntity& entity) {
    return entity.description->kind() == "helicopter" || !entity.description->seats().empty();
}

bool is_water(const SceneEntity& entity) {
    const auto& fields = entity.description->data().struct_value().fields();
    const auto model = fields.find("model");
    return model != fields.end() && model->second.string_value() == "water";
}

std::string name_of(const SceneEntity& entity) {
    constexpr int max_columns = 18;
    const v1::Description& description = *entity.description;
    return shortened(protocol::printable(description.name().empty() ? description.kind() : description.name()),
                     max_columns);
}

const SceneEntity* nearest_free_vehicle(const Scene& scene, Vec3 position) {
    std::unordered_map<std::uint32_t, int> aboard;
    for (const SceneEntity& entity : scene.entities) {
        if (entity.seat) ++aboard[entity.carrier];
    }
    const SceneEntity* nearest = nullptr;
    for (const SceneEntity& entity : scene.entities) {
        if (!is_vehicle(entity)) continue;
        if (aboard[entity.id] >= std::max(1, entity.description->seats_size() / 3)) continue;
        if (nearest == nullptr ||
            distance(entity.pose.position, position) < distance(nearest->pose.position, position)) {
            nearest = &entity;
        }
    }
    return nearest;
}

Handy handy_things(const Situation& situation, double reach) {
    const auto gap = [&](const SceneEntity* entity) {
        return entity == nullptr ? reach : distance(entity->pose.position, situation.self.pose.position + up_axis);
    };
    Handy handy;
    for (const SceneEntity& entity : situation.scene.entities) {
        const v1::Description& description = *entity.description;
        if (description.grabbable()) {
            const SceneEntity* carrier = situation.scene.find(entity.carrier);
            const bool taken = carrier != nullptr && carrier->description->kind() == "character";
            if (carrier == &situation.self) handy.held = &entity;
            if (!taken && gap(&entity) <= gap(handy.to_grab)) handy.to_grab = &entity;
        } else if (description.scripted() && description.kind() != "mob" && description.seats().empty()) {
            if (gap(&entity) <= gap(handy.to_interact_with)) handy.to_interact_with = &entity;
        }
    }
    return handy;
}

double Situation::clearance() const {
    // It may stand on an edge or a ladder's top, with nothing right under its feet.
    if (self.stance == client::Stance::grounded) return 0;
    return below ? std::max(0.0, altitude - below->height) : endless;
}

std::optional<Situation> situation_of(const Scene& scene, const client::Terrain& terrain, std::uint32_t player) {
    const SceneEntity* self = scene.find(player);
    if (self == nullptr) return std::nullopt;
    if (const SceneEntity* vehicle = self->seat ? scene.find(self->carrier) : nullptr) {
        const auto below = surface_below(scene, terrain, footprint_of(*vehicle), vehicle->id);
        return Situation{scene, terrain, *self, *vehicle, below, underside_of(scene, *vehicle)};
    }
    const Vec3 knees = self->pose.position + up_axis * 0.5;
    return Situation{scene, terrain, *self, *self, surface_below(scene, terrain, {knees}, 0), self->pose.position.y};
}

}  // namespace helipad::terminal
