#include "server/sim/hands.hpp"

#include "server/sim/bodies.hpp"
#include "server/sim/planar.hpp"
#include "server/sim/reach.hpp"
#include "server/sim/seats.hpp"

namespace helipad::sim {
namespace {

Vec3 chest_of(const Scene& scene, const Node& character) {
    constexpr double share_of_height = 0.65;
    return character.pose * (up_axis * (scene.character.height * share_of_height));
}

double half_depth_of(const Node& item) {
    return reach_along(item.def->shape, -forward_axis);
}

// In front of the chest, pointing where the player looks.
Pose pose_in_hand(const Scene& scene, const Node& item, const Node& character) {
    constexpr double clearance = 0.15;
    const Quat aim = character.walker->camera.value_or(character.pose.rotation);
    const double reach = scene.character.radius + clearance + half_depth_of(item);
    return {chest_of(scene, character) + aim * forward_axis * reach, aim};
}

bool is_free(const Node& item) {
    return item.role != Role::held && !is_occupied(item);
}

}  // namespace

GrabResult pick_up(Scene& scene, Probe& probe, Node& character, std::optional<EntityId> item) {
    if (character.holding != EntityId::none) return GrabResult::hands_full;
    const Node* const named = item ? scene.find(*item) : nullptr;
    if (item && (named == nullptr || !named->def->grabbable)) return GrabResult::not_grabbable;
    if (item && !is_free(*named)) return GrabResult::taken;
    const auto is_grabbable = [](const Node& piece) { return piece.whole->def->grabbable; };
    for (const Node* piece : probe.within_reach_of(character, is_grabbable)) {
        Node& node = *piece->whole;
        if (item ? &node != named : !is_free(node)) continue;
        scene.release_riders(node);
        scene.set_role(node, Role::held);
        scene.clear_motion(node);
        node.carrier = character.id;
        node.own_velocity = {};
        character.holding = node.id;
        scene.move(node, pose_in_hand(scene, node, character), {character.velocity, {}});
        node.previous = node.pose;
        return GrabResult::grabbed;
    }
    return GrabResult::out_of_reach;
}

void put_down(Scene& scene, Node& character) {
    Node& item = *scene.find(std::exchange(character.holding, EntityId::none));
    // Or it could be passed through a wall. A seat may be in one, but the middle of its vehicle is not.
    const Node* const vehicle = character.seat ? scene.find(character.walker->vehicle) : nullptr;
    const Vec3 from = vehicle != nullptr ? centre_of(*vehicle) : chest_of(scene, character);
    Pose pose{onto(item.def->plane, item.pose.position), item.pose.rotation};
    const Vec3 arm = centre_of(item, pose) - from;
    const Vec3 way = normalized(arm);
    const double depth = half_depth_of(item);
    const double room = free_distance(scene, from, way, length(arm) + depth, vehicle);
    pose.position += way * (std::max(room - depth, 0.0) - length(arm));
    item.previous = pose;
    item.carrier = EntityId::none;
    const bool loose = is_loose(item.def->kind);
    scene.set_role(item, loose ? Role::loose : Role::driven);
    if (loose) {
        set_body_state(scene, item, pose, nullptr, {at_most(character.velocity, max_speed), {}});
    } else {
        scene.move(item, pose, {{}, item.spin});
    }
}

void follow_hands(Scene& scene) {
    for (Node* item : scene.all(Role::held)) {
        const Node& holder = *scene.find(item->carrier);
        item->previous = item->pose;
        scene.move(*item, pose_in_hand(scene, *item, holder), {holder.velocity, item->spin});
    }
}

}  // namespace helipad::sim
