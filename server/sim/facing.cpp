#include "server/sim/facing.hpp"

#include "server/sim/turning.hpp"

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
        angle = turned_towards(current, angle, std::max(def.rotation_speed, 0.0) * dt);
    }
    return plane ? plane->rotation_for(angle) : yaw_rotation(angle);
}

void turn_to(Scene& scene, Node& node, Quat rotation, Facings::Stage stage) {
    if (node.role == Role::driven && stage == Facings::Stage::late) node.turned_from = node.pose.rotation;
    const Pose pose{node.pose.position, rotation};
    Vec3 spin = stage == Facings::Stage::early ? turn_between(node.previous.rotation, rotation) / scene.dt : node.spin;
    if (node.loose) {
        spin = scene.edit_body(node).own_spin = {};
        if (scene.physics && node.body != BodyId::none) scene.physics->set_pose(node.body, pose);
    }
    scene.move(node, pose, {node.velocity, spin});
}

}  // namespace

void Facings::add(const Node& node, const Node& source) {
    const bool by_rule = node.role == Role::driven && source.whole->motion;
    facers_.push_back({node.id, source.id, source.pose.position, by_rule ? Stage::early : Stage::late});
}

void Facings::turn(WorldScene& scene, Stage stage) {
    for (Facer& facer : facers_) {
        if (facer.stage != stage) continue;
        Node* const node = scene.find(facer.entity);
        const Node* const source = scene.find(facer.source);
        if (node == nullptr || source == nullptr || !node->def->face_movement) {
            facer.entity = EntityId::none;
            continue;
        }
        const Vec3 from = std::exchange(facer.last_seen, source->pose.position);
        const auto rotation =
            rotation_facing(*node->def->face_movement, node->pose.rotation, from, facer.last_seen, scene.dt);
        if (rotation) turn_to(scene, *node, *rotation, stage);
    }
    std::erase_if(facers_, [](const Facer& facer) { return facer.entity == EntityId::none; });
}

void Facings::hash(Hasher& hasher) const {
    for (const Facer& facer : facers_) hasher(facer.entity, facer.last_seen);
}

}  // namespace helipad::sim
