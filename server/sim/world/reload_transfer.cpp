#include "server/sim/world/reload_transfer.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/characters/character_movement.hpp"
#include "core/movement/characters/seats.hpp"

namespace helipad::sim {
namespace {

struct ReloadedPose {
    Pose pose;
    const SimEntity* deck = nullptr;
};

ReloadedPose reloaded_pose_of(const EntityStore& old_store, const SimEntity& old, const EntityMapper& find) {
    const SimEntity* const old_deck = old_store.find(old.carrier);
    const SimEntity* const deck = old_deck != nullptr ? find(*old_deck) : nullptr;
    if (deck == nullptr || !deck->motion || !deck->solid()) return {old.pose};
    return {deck->pose * (inverse(old_deck->pose) * old.pose), deck->can_move() ? deck : nullptr};
}

void transfer_body(const EntityStore& old_store, const SimEntity& old, EntityStore& store, SimEntity& body,
                   const EntityMapper& find) {
    const ReloadedPose reloaded = reloaded_pose_of(old_store, old, find);
    body.previous_pose = reloaded.pose;
    store.recreate_body(body);
    DynamicState& state = store.edit_body(body);
    state.lift = old.dynamic->lift;
    state.grace = reloaded.deck != nullptr ? store.carry_grace_ticks() : 0;
    set_body_state(store, body, reloaded.pose, reloaded.deck, {old.own_velocity, old.dynamic->own_spin});
}

}  // namespace

void transfer_character(const EntityStore& old_store, const SimEntity& old, EntityStore& store, SimEntity& character,
                        const EntityMapper& find) {
    const SimEntity* const old_vehicle = old.seat ? old_store.find(old.character_state->vehicle) : nullptr;
    SimEntity* const vehicle = old_vehicle != nullptr ? find(*old_vehicle) : nullptr;
    if (vehicle != nullptr && *old.seat < vehicle->occupants.size() &&
        vehicle->occupants[*old.seat] == EntityId::none) {
        if (vehicle->root->dynamic && old_vehicle->root->dynamic) {
            transfer_body(old_store, *old_vehicle->root, store, *vehicle->root, find);
        }
        take_seat(store, character, *vehicle, *old.seat);
    } else {
        const Pose pose = reloaded_pose_of(old_store, old, find).pose;
        if (old.controller) restore_height(store, character, old.controller->height);
        place_character(store, character, pose.position, yaw_of(pose.rotation));
        if (character.stance == Stance::airborne) character.character_state->momentum = old.character_state->momentum;
    }
    character.character_state->steer = old.character_state->steer;
    character.character_state->camera = old.character_state->camera;
    restore_controller_state(character, named_controller_state(old));
    if (character.controller && old.controller && !character.seat)
        character.controller->walk_velocity = old.controller->walk_velocity;
}

}  // namespace helipad::sim
