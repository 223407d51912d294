#pragma once

#include <cstdint>
#include <optional>

#include "core/movement/entities/entity_store.hpp"
#include "core/movement/entities/input.hpp"

namespace helipad::sim {

// Whether anyone sits in it or in one of its parts.
bool is_occupied(const SimEntity& entity);
// The first free seat of `vehicle`, or without one of the nearest vehicle in reach that has any.
SeatChoice choose_seat(EntityStore& store, const SimEntity& character, std::optional<EntityId> vehicle);
// The seat must be free.
void take_seat(EntityStore& store, SimEntity& character, SimEntity& vehicle, std::uint32_t seat);
// Frees the character's seat and lets go of its controls, but leaves it where it is.
void leave_seat(EntityStore& store, SimEntity& character);
// Leaves the seat for a free spot beside the vehicle.
void exit_vehicle(EntityStore& store, SimEntity& character);
// Puts a seated character where its seat now is.
void snap_to_seat(EntityStore& store, SimEntity& character);

}  // namespace helipad::sim
