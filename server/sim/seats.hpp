#pragma once

#include <cstdint>
#include <optional>

#include "server/sim/input.hpp"
#include "server/sim/scene.hpp"

namespace helipad::sim {

// Whether anyone sits in it or in one of its parts.
bool is_occupied(const Node& node);
// Takes the first free seat of `vehicle`, or without one of the nearest vehicle in reach that has any.
RideResult board(Scene& scene, Node& character, std::optional<EntityId> vehicle);
// The seat must be free.
void take_seat(Scene& scene, Node& character, Node& vehicle, std::uint32_t seat);
// Frees the character's seat and lets go of its controls, but leaves it where it is.
void leave_seat(Scene& scene, Node& character);
// Leaves the seat for a free spot beside the vehicle.
void step_out(Scene& scene, Node& character);
// Puts a seated character where its seat now is.
void follow_seat(Scene& scene, Node& character);

}  // namespace helipad::sim
