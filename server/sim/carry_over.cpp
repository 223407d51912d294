#include "server/sim/carry_over.hpp"

#include "server/sim/bodies.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/seats.hpp"

namespace helipad::sim {
namespace {

struct Footing {
    Pose pose;
    const Node* deck = nullptr;
};

Footing footing_of(const Scene& old_scene, const Node& old, const NodeFinder& find) {
    const Node* const old_deck = old_scene.find(old.carrier);
    const Node* const deck = old_deck != nullptr ? find(*old_deck) : nullptr;
    if (deck == nullptr || !deck->motion || !deck->solid()) return {old.pose};
    return {deck->pose * (inverse(old_deck->pose) * old.pose), deck->mobile() ? deck : nullptr};
}

void carry_over_body(const Scene& old_scene, const Node& old, Scene& scene, Node& body, const NodeFinder& find) {
    const Footing footing = footing_of(old_scene, old, find);
    body.previous = footing.pose;
    scene.renew_body(body);
    Loose& state = scene.edit_body(body);
    state.lift = old.loose->lift;
    state.grace = footing.deck != nullptr ? scene.ticks_in(scene.character.carry_grace) : 0;
    set_body_state(scene, body, footing.pose, footing.deck, {old.own_velocity, old.loose->own_spin});
}

}  // namespace

void carry_over(const Scene& old_scene, const Node& old, Scene& scene, Node& character, const NodeFinder& find) {
    const Node* const old_vehicle = old.seat ? old_scene.find(old.walker->vehicle) : nullptr;
    Node* const vehicle = old_vehicle != nullptr ? find(*old_vehicle) : nullptr;
    if (vehicle != nullptr && *old.seat < vehicle->sitters.size() && vehicle->sitters[*old.seat] == EntityId::none) {
        if (vehicle->whole->loose && old_vehicle->whole->loose) {
            carry_over_body(old_scene, *old_vehicle->whole, scene, *vehicle->whole, find);
        }
        take_seat(scene, character, *vehicle, *old.seat);
    } else {
        const Pose pose = footing_of(old_scene, old, find).pose;
        stand_at(scene, character, pose.position, yaw_of(pose.rotation));
        if (character.stance == Stance::airborne) character.walker->momentum = old.walker->momentum;
    }
    character.walker->steer = old.walker->steer;
    character.walker->camera = old.walker->camera;
}

}  // namespace helipad::sim
