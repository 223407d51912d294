#include "core/movement/entities/movement_capture.hpp"

#include "core/movement/bodies/joints.hpp"

namespace helipad::sim {

MovementState movement_state_of(const EntityStore& store, const SimEntity& character) {
    const CharacterState& character_state = *character.character_state;
    MovementState state{.stance = character.stance,
                        .steering = character_state.steer.has_value(),
                        .looking = character_state.camera.has_value(),
                        .buttons = character_state.buttons.held};
    const auto add_controller = [&](const SimEntity& body) {
        if (body.controller) state.controller = *body.controller;
        state.controller_def = body.def->controller.get();
    };
    if (!character.seat) {
        state.position = character.pose.position;
        state.yaw = character_state.yaw;
        state.momentum = character_state.momentum;
        state.carrier = character.carrier;
        state.grace = character_state.grace;
        state.ladder_wait = character_state.ladder_wait;
        state.effects = character.effects;
        add_controller(character);
        return state;
    }
    state.vehicle = character_state.vehicle;
    state.seat = *character.seat;
    if (const SimEntity* body = store.find(character.carrier); body != nullptr && body->dynamic) {
        const std::optional<Tether> tether = body->tether ? *body->tether : tether_of(store, *body);
        if (body->joint_count > 0 && !tether) return state;
        const DynamicState& dynamic = *body->dynamic;
        state.body = {body->pose,       body->own_velocity + dynamic.pending_velocity,
                      dynamic.own_spin, dynamic.lift,
                      body->carrier,    dynamic.grace,
                      body->weightless, tether};
        add_controller(*body);
    }
    return state;
}

}  // namespace helipad::sim
