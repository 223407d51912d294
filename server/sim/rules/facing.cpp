#include "server/sim/rules/facing.hpp"

#include "core/movement/characters/turning.hpp"

namespace helipad::sim {
namespace {

std::optional<Quat> rotation_facing(const FacingDef& def, Quat rotation, Vec3 from, Vec3 to, double dt) {
    const std::optional<Plane>& plane = def.plane;
    // Without a plane, the angle of this vector is a yaw.
    const Vec2 moved = plane ? plane->to_pixels(to) - plane->to_pixels(from) : Vec2{from.z - to.z, from.x - to.x};
    if (dot(moved, moved) < def.min_displacement_squared) return std::nullopt;
    double angle = moved == Vec2{} ? 0 : std::atan2(moved.y, moved.x);
    if (def.smooth) {
        const double current = plane ? plane->heading_of(rotation) : yaw_of(rotation);
        angle = lerp_angle(current, angle, std::max(def.rotation_speed, 0.0) * dt);
    }
    return plane ? plane->rotation_for(angle) : yaw_rotation(angle);
}

void turn_to(EntityStore& store, SimEntity& entity, Quat rotation, FacingSystem::Phase phase) {
    if (entity.move_type == MoveType::kinematic && phase == FacingSystem::Phase::late)
        entity.rotation_before_turn = entity.pose.rotation;
    const Pose pose{entity.pose.position, rotation};
    Vec3 spin = phase == FacingSystem::Phase::early ? turn_between(entity.previous_pose.rotation, rotation) / store.dt
                                                    : entity.spin;
    if (entity.dynamic) {
        spin = store.edit_body(entity).own_spin = {};
        if (store.physics && entity.body != BodyId::none) store.physics->set_pose(entity.body, pose);
    }
    store.move(entity, pose, {entity.velocity, spin});
}

}  // namespace

void FacingSystem::add(const SimEntity& entity, const SimEntity& source) {
    const bool has_motion = entity.move_type == MoveType::kinematic && source.root->motion;
    tracked_.push_back({entity.id, source.id, source.pose.position, has_motion ? Phase::early : Phase::late});
}

void FacingSystem::update(WorldEntityStore& store, Phase phase) {
    for (Tracked& tracked : tracked_) {
        if (tracked.phase != phase) continue;
        SimEntity* const entity = store.find(tracked.entity);
        const SimEntity* const source = store.find(tracked.source);
        if (entity == nullptr || source == nullptr || !entity->def->face_movement) {
            tracked.entity = EntityId::none;
            continue;
        }
        const Vec3 from = std::exchange(tracked.last_position, source->pose.position);
        const auto rotation =
            rotation_facing(*entity->def->face_movement, entity->pose.rotation, from, tracked.last_position, store.dt);
        if (rotation) turn_to(store, *entity, *rotation, phase);
    }
    std::erase_if(tracked_, [](const Tracked& tracked) { return tracked.entity == EntityId::none; });
}

void FacingSystem::hash(StateHasher& hasher) const {
    for (const Tracked& tracked : tracked_) hasher(tracked.entity, tracked.last_position);
}

}  // namespace helipad::sim
