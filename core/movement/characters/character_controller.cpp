#include "core/movement/characters/character_controller.hpp"

#include <algorithm>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {

std::optional<ControllerRequest> run_character_controller(EntityStore& store, SimEntity& character) {
    constexpr double max_height = 50;
    const CharacterDef& config = store.character;
    const CharacterState& state = *character.character_state;
    ControllerStatus& status = *character.controller;
    const bool grounded = character.stance == Stance::grounded;
    ControlledCharacter body{.pose = character.pose,
                             .gravity = character.effects.gravity ? *character.effects.gravity : store.gravity,
                             .grounded = grounded,
                             .on_ladder = character.stance == Stance::climbing,
                             .floor = grounded ? std::optional(status.floor.value_or(up_axis)) : std::nullopt,
                             .wall = status.wall,
                             .velocity = status.walk_velocity + up_axis * state.momentum.y,
                             .height = status.height};
    if (!store.controllers.step(store, character, body, state)) {
        status.walk_velocity = {};
        return std::nullopt;
    }
    const Vec3 velocity =
        clamp_length(along_plane(config.plane, clamp_components(body.velocity, max_speed)), max_speed);
    status.walk_velocity = horizontal(velocity);
    return ControllerRequest{velocity.y, std::clamp(body.height, 2 * config.radius, max_height), body.yaw};
}

void stop_at_wall(ControllerStatus& status, Vec3 normal, Vec3 motion, Vec3 walked, Vec3 wall_travel) {
    constexpr double nearly_all = 0.99;
    const Vec3 inwards = -normalized(horizontal(normal));
    const double tried = dot(motion, inwards);
    if (tried <= 0 || dot(walked, inwards) > nearly_all * tried) return;  // it went up a step

    // It follows what gives way, such as a crate that it pushes.
    const double kept_share = std::clamp(dot(wall_travel, inwards) / tried, 0.0, 1.0);
    const Vec3 into = inwards * std::max(dot(status.walk_velocity, inwards), 0.0);
    // In a corner, a second wall stops the slide along the first.
    const Vec3 slide = horizontal(motion) - inwards * tried;
    const double slid_share = length(slide) > sweep_tolerance ? dot(walked, slide) / dot(slide, slide) : 1;
    status.walk_velocity =
        (status.walk_velocity - into) * (slid_share < nearly_all ? std::max(slid_share, 0.0) : 1) + into * kept_share;
}

void finish_controlled_move(SimEntity& character, CapsuleSweeper& sweeper, double height, Vec3 floor) {
    ControllerStatus& status = *character.controller;
    if (height > status.height && sweeper.has_headroom(height - status.height))
        sweeper.set_height(status.height = height);
    if (character.stance == Stance::climbing) status.walk_velocity = {};
    status.floor = character.stance == Stance::grounded && floor != up_axis ? std::optional(floor) : std::nullopt;
    status.wall = sweeper.touched_wall();
}

}  // namespace helipad::sim
