#include "server/sim/movement.hpp"

namespace helipad::sim {

MovementState movement_state_of(const Scene& scene, const Node& character) {
    const Walker& walker = *character.walker;
    MovementState state{
        .stance = character.stance, .steering = walker.steer.has_value(), .looking = walker.camera.has_value()};
    if (!character.seat) {
        state.position = character.pose.position;
        state.yaw = walker.yaw;
        state.momentum = walker.momentum;
        state.carrier = character.carrier;
        state.grace = walker.grace;
        state.ladder_wait = walker.ladder_wait;
        state.effects = character.effects;
        return state;
    }
    state.vehicle = walker.vehicle;
    state.seat = *character.seat;
    if (const Node* body = scene.find(character.carrier); body != nullptr && body->loose) {
        const Loose& loose = *body->loose;
        state.body = {body->pose, body->own_velocity + loose.shove, loose.own_spin, loose.lift, body->carrier,
                      loose.grace};
    }
    return state;
}

}  // namespace helipad::sim
