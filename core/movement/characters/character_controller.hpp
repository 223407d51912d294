#pragma once

#include <optional>

#include "core/movement/collision/capsule_sweeper.hpp"
#include "core/movement/entities/entity_store.hpp"

// The part of a character's tick that concerns its controller. The controller's velocity is kept in two places. Its
// level part is the walk velocity, and its upward part is in the momentum. The momentum's level part, which comes from
// decks and impacts, is hidden from the controller, so that one which sets its speed outright still keeps up with a
// deck.
namespace helipad::sim {

struct ControllerRequest {
    double rise = 0;  // the upward velocity
    double height = 0;
    std::optional<double> yaw;
};

// Sets the walk velocity, and returns the rest. Nothing if the built-in movement must stand in.
std::optional<ControllerRequest> run_character_controller(EntityStore& store, SimEntity& character);

// Takes out of the walk velocity what a wall has stopped. `motion` is what was tried, and `walked` what came of it.
// `wall_travel` is the wall's own move, relative to the character's deck.
void stop_at_wall(ControllerStatus& status, Vec3 normal, Vec3 motion, Vec3 walked, Vec3 wall_travel);

// After the move: grows towards `height` if there is room, and notes what the character touches.
void finish_controlled_move(SimEntity& character, CapsuleSweeper& sweeper, double height, Vec3 floor);

}  // namespace helipad::sim
