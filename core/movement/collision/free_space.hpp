#pragma once

#include <optional>
#include <vector>

#include "core/movement/entities/entity_store.hpp"

// Finds a free position for something that is placed inside something else, without moving it through a wall, a floor
// or a ceiling.
namespace helipad::sim {

// The solid obstacles around a character that is being placed. A one-way obstacle counts only if the feet are on it or
// barely in it.
std::vector<Obstacle> solids_around(EntityStore& store, Vec3 feet);
// Where its feet are once it has left what it overlaps, by at most `reach` or one step up. Nothing if it cannot.
std::optional<Vec3> find_fit_near(EntityStore& store, Vec3 feet, double reach);
// The same for a character that is shorter than usual.
std::optional<Vec3> find_fit_at_height(EntityStore& store, Vec3 feet, double height);
// Whether a ball as wide as a character can go straight from the middle of a vehicle to a point.
bool can_pass(EntityStore& store, Vec3 from, Vec3 to, const SimEntity& vehicle);
// The nearest place for a character's feet that it can get to, or else the nearest that only moving things take up.
// It can get out of `vehicle`, and of whatever its middle is inside.
std::optional<Vec3> find_free_spot(EntityStore& store, Vec3 feet, const SimEntity* vehicle = nullptr);

// These two are for a dynamic body that has its rigid body.

// Whether it is too deep in fixed geometry for the solver to push it out safely.
bool is_embedded(const Physics& physics, const SimEntity& body);
// Moves it out of fixed geometry. False if there is no way out.
bool depenetrate_body(EntityStore& store, SimEntity& body);

}  // namespace helipad::sim
