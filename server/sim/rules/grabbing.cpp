#include "server/sim/rules/grabbing.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/characters/seats.hpp"
#include "core/movement/collision/line_of_sight.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {
namespace {

Vec3 chest_of(const EntityStore& store, const SimEntity& character) {
    constexpr double share_of_height = 0.65;
    return character.pose * (up_axis * (store.character.height * share_of_height));
}

double half_depth_of(const SimEntity& item) {
    return support_distance(item.def->shape, -forward_axis);
}

// In front of the chest, pointing where the player looks.
Pose pose_in_hand(const EntityStore& store, const SimEntity& item, const SimEntity& character) {
    constexpr double clearance = 0.15;
    const Quat aim = character.character_state->camera.value_or(character.pose.rotation);
    const double reach = store.character.radius + clearance + half_depth_of(item);
    return {chest_of(store, character) + aim * forward_axis * reach, aim};
}

bool is_free(const SimEntity& item) {
    return item.move_type != MoveType::held && !is_occupied(item);
}

}  // namespace

GrabResult grab_item(EntityStore& store, SceneQuery& query, SimEntity& character, std::optional<EntityId> item) {
    if (character.holding != EntityId::none) return GrabResult::hands_full;
    const SimEntity* const named = item ? store.find(*item) : nullptr;
    if (item && (named == nullptr || !named->def->grabbable)) return GrabResult::not_grabbable;
    if (item && !is_free(*named)) return GrabResult::taken;
    const auto is_grabbable = [](const SimEntity& piece) { return piece.root->def->grabbable; };
    for (const SimEntity* piece : query.within_reach_of(character, is_grabbable)) {
        SimEntity& entity = *piece->root;
        if (item ? &entity != named : !is_free(entity)) continue;
        store.release_riders(entity);
        store.set_move_type(entity, MoveType::held);
        store.clear_motion(entity);
        entity.carrier = character.id;
        entity.own_velocity = {};
        character.holding = entity.id;
        store.move(entity, pose_in_hand(store, entity, character), {character.velocity, {}});
        entity.previous_pose = entity.pose;
        return GrabResult::grabbed;
    }
    return GrabResult::out_of_reach;
}

void drop_item(EntityStore& store, SimEntity& character) {
    SimEntity& item = *store.find(std::exchange(character.holding, EntityId::none));
    // Or it could be passed through a wall. A seat may be in one, but the middle of its vehicle is not.
    const SimEntity* const vehicle = character.seat ? store.find(character.character_state->vehicle) : nullptr;
    const Vec3 from = vehicle != nullptr ? centre_of(*vehicle) : chest_of(store, character);
    Pose pose{snap_to_wall(item.def->plane, item.pose.position), item.pose.rotation};
    const Vec3 arm = centre_of(item, pose) - from;
    const Vec3 way = normalized(arm);
    const double depth = half_depth_of(item);
    const double room = free_distance(store, from, way, length(arm) + depth, vehicle);
    pose.position += way * (std::max(room - depth, 0.0) - length(arm));
    item.previous_pose = pose;
    item.carrier = EntityId::none;
    const bool dynamic = is_dynamic(item.def->kind);
    store.set_move_type(item, dynamic ? MoveType::dynamic : MoveType::kinematic);
    if (dynamic) {
        set_body_state(store, item, pose, nullptr, {clamp_length(character.velocity, max_speed), {}});
    } else {
        store.move(item, pose, {{}, item.spin});
    }
}

void update_held_items(EntityStore& store) {
    for (SimEntity* item : store.all(MoveType::held)) {
        const SimEntity& holder = *store.find(item->carrier);
        item->previous_pose = item->pose;
        store.move(*item, pose_in_hand(store, *item, holder), {holder.velocity, item->spin});
    }
}

}  // namespace helipad::sim
