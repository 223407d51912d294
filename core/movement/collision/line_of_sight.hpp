#pragma once

#include "core/movement/entities/entity_store.hpp"

// What a character can reach. Solids, platforms and solid tiles are in the way, unless they are one-way.
namespace helipad::sim {

// Whether a straight line leads to the target from the head or the middle of the character.
bool has_line_of_sight(EntityStore& store, const SimEntity& character, const SimEntity& target);
// How far it is along a unit vector to anything solid, up to `most`. `ignored` may be null.
double free_distance(EntityStore& store, Vec3 from, Vec3 direction, double most, const SimEntity* ignored);

}  // namespace helipad::sim
