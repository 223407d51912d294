#include "server/sim/rules/part_moves.hpp"

#include "server/sim/rules/script_moves.hpp"

namespace helipad::sim {

namespace {

// Moves the anchors that are on the part. A detached part becomes the end of its joints.
void move_anchors(EntityStore& store, const SimEntity& part, const Pose& change) {
    const auto move = [&](EntityId& end, EntityId& on_part, Pose& frame) {
        if (on_part != part.id) return;
        frame = change * frame;
        if (part.root == &part) end = std::exchange(on_part, EntityId::none);
    };
    std::vector<std::pair<std::string, Joint>> moved;
    for (const auto& [name, joint] : store.joints)
        if (joint.part_a == part.id || joint.part_b == part.id) moved.emplace_back(name, joint);
    for (auto& [name, joint] : moved) {
        store.remove_joint(name);
        move(joint.a, joint.part_a, joint.frame_a);
        move(joint.b, joint.part_b, joint.frame_b);
        store.add_joint(std::move(name), joint);
    }
}

}  // namespace

void PartMoves::set_local_pose(EntityStore& store, SimEntity& part, const Pose& pose) {
    const EntityDef& whole = *part.root->def;
    const bool is_attached = part.move_type == MoveType::part;
    if (is_attached && !is_dynamic(whole.kind) && !is_sensor(whole.kind) && !whole.grabbable) {
        store.detach_part(part);
        detached_.insert(part.id);
        move_anchors(store, part, inverse(part.local_pose));
    } else if (is_attached && part.root->joint_count > 0) {
        move_anchors(store, part, pose * inverse(part.local_pose));
    }
    store.set_local_pose(part, pose);
}

void PartMoves::move_detached(EntityStore& store) {
    std::erase_if(detached_, [&](EntityId id) { return store.find(id) == nullptr; });
    for (const EntityId id : detached_) {
        SimEntity& part = *store.find(id);
        const SimEntity& whole = *store.find(part.attached_to);
        const Pose pose = whole.pose * part.local_pose;
        if (whole.teleported_at > store.tick || is_teleport(store, part, pose.position)) store.teleport(part, pose);
        move_kinematic_entity(store, part, {pose.position, pose.rotation});
    }
}

}  // namespace helipad::sim
