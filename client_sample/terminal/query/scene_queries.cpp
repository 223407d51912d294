#include "client_sample/terminal/query/scene_queries.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "client_sample/terminal/common/canvas.hpp"
#include "core/base/text.hpp"

namespace helipad::terminal {
namespace {

using client::Scene;
using client::SceneEntity;

constexpr double infinite_distance = std::numeric_limits<double>::infinity();

bool is_sensor(const v1::Description& description) {
    return description.kind() == "mob" || description.kind() == "trigger";
}

bool can_be_stood_on(const SceneCollider& collider) {
    if (collider.tile != nullptr) return collider.tile->solid;
    return !is_sensor(*collider.entity->description) || is_water(*collider.entity);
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
        if (entity.description->parent() != vehicle.id || is_sensor(*entity.description)) continue;
        lowest = std::min(lowest, bounds_of(entity.shape, entity.pose).min.y);
    }
    return lowest;
}

}  // namespace

std::optional<Surface> surface_below(const Scene& scene, const client::Terrain& terrain,
                                     const std::vector<Vec3>& points, std::uint32_t ignored) {
    Bounds area{points.at(0), points.at(0)};
    for (const Vec3 point : points) area = merged(area, {point, point});
    area.min.y = -infinite_distance;

    std::optional<Surface> highest;
    for (const SceneCollider& collider : colliders_in(scene, terrain, area)) {
        if (!can_be_stood_on(collider)) continue;
        if (collider.entity != nullptr && root_of(scene, *collider.entity).id == ignored) continue;
        for (const Vec3 point : points) {
            for (const double height : surface_hits(collider, {horizontal(point), up_axis})) {
                if (height <= point.y && (!highest || height > highest->height))
                    highest = Surface{height, collider.entity};
            }
        }
    }
    return highest;
}

const SceneEntity& root_of(const Scene& scene, const SceneEntity& entity) {
    constexpr int max_depth = 16;  // so that a circle of parents cannot hang the game
    const SceneEntity* root = &entity;
    for (int depth = 0; depth < max_depth && root->description->has_parent(); ++depth) {
        const SceneEntity* parent = scene.find(root->description->parent());
        if (parent == nullptr) break;
        root = parent;
    }
    return *root;
}

bool is_vehicle(const SceneEntity& entity) {
    return entity.description->kind() == "helicopter" || !entity.description->seats().empty();
}

bool is_water(const SceneEntity& entity) {
    const auto& fields = entity.description->data().struct_value().fields();
    const auto model = fields.find("model");
    return model != fields.end() && model->second.string_value() == "water";
}

std::string display_name(const SceneEntity& entity) {
    constexpr int max_columns = 18;
    const v1::Description& description = *entity.description;
    return truncate_text(printable(description.name().empty() ? description.kind() : description.name()), max_columns);
}

const SceneEntity* nearest_free_vehicle(const Scene& scene, Vec3 position) {
    std::unordered_map<std::uint32_t, int> seats_taken;
    for (const SceneEntity& entity : scene.entities) {
        if (entity.seat) ++seats_taken[entity.carrier];
    }
    const SceneEntity* nearest = nullptr;
    for (const SceneEntity& entity : scene.entities) {
        if (!is_vehicle(entity)) continue;
        if (seats_taken[entity.id] >= std::max(1, entity.description->seats_size() / 3)) continue;
        if (nearest == nullptr ||
            distance(entity.pose.position, position) < distance(nearest->pose.position, position)) {
            nearest = &entity;
        }
    }
    return nearest;
}

ItemsInReach items_in_reach(const PlayerContext& context, double reach) {
    const auto gap = [&](const SceneEntity* entity) {
        return entity == nullptr ? reach : distance(entity->pose.position, context.self.pose.position + up_axis);
    };
    ItemsInReach items;
    for (const SceneEntity& entity : context.scene.entities) {
        const v1::Description& description = *entity.description;
        if (description.grabbable()) {
            const SceneEntity* carrier = context.scene.find(entity.carrier);
            const bool taken = carrier != nullptr && carrier->description->kind() == "character";
            if (carrier == &context.self) items.held = &entity;
            if (!taken && gap(&entity) <= gap(items.to_grab)) items.to_grab = &entity;
        } else if (description.scripted() && !is_sensor(description) && description.seats().empty()) {
            if (gap(&entity) <= gap(items.to_interact_with)) items.to_interact_with = &entity;
        }
    }
    return items;
}

double PlayerContext::clearance() const {
    // It may stand on an edge or a ladder's top, with nothing right under its feet.
    if (self.stance == client::Stance::grounded) return 0;
    return below ? std::max(0.0, altitude - below->height) : infinite_distance;
}

std::optional<PlayerContext> player_context(const Scene& scene, const client::Terrain& terrain, std::uint32_t player) {
    const SceneEntity* self = scene.find(player);
    if (self == nullptr) return std::nullopt;
    if (const SceneEntity* vehicle = self->seat ? scene.find(self->carrier) : nullptr) {
        const auto below = surface_below(scene, terrain, footprint_of(*vehicle), vehicle->id);
        return PlayerContext{scene, terrain, *self, *vehicle, below, underside_of(scene, *vehicle)};
    }
    const Vec3 knees = self->pose.position + up_axis * 0.5;
    return PlayerContext{
        scene, terrain, *self, *self, surface_below(scene, terrain, {knees}, 0), self->pose.position.y};
}

}  // namespace helipad::terminal
