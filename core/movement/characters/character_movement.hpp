#pragma once

#include <string>
#include <vector>

#include "core/movement/entities/entity_store.hpp"

// Characters on foot.
namespace helipad::sim {

// `def` says who it is, and the store what all characters have in common.
SimEntity& create_character(EntityStore& store, EntityId id, EntityDef def);
// Puts a character at rest at `feet`, or at the nearest free spot, and on the floor if that is right below.
// If there is no free spot, it is trapped.
void place_character(EntityStore& store, SimEntity& character, Vec3 feet, double yaw);
// Places a character at a spawn point. If the point is buried, the character stands on the ground above it.
void spawn_character(EntityStore& store, SimEntity& character, Vec3 feet, double yaw);
// Stops it, and gives it its usual height. Its controller's own state stays.
void reset_controlled_movement(const EntityStore& store, SimEntity& character);
// Call it before placing a character that may have been crouching.
void restore_height(const EntityStore& store, SimEntity& character, double height);
// The steer in the world's axes.
Vec3 wish_direction(const CharacterDef& config, const CharacterState& character_state);
// The velocity that its steer or its controller asks for, ignoring obstacles.
Vec3 walking_velocity(const EntityStore& store, const SimEntity& character);
// Adds velocity to a character on foot. Upward velocity takes it off the ground, and velocity along the ground makes it
// skid to a stop.
void add_momentum(const EntityStore& store, SimEntity& character, Vec3 velocity);
// Moves every character on by one tick. Call when everything else has moved.
void move_characters(EntityStore& store);

}  // namespace helipad::sim
