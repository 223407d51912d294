#pragma once

#include <optional>
#include <vector>

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// The joint's two frames, in the world.
std::pair<Pose, Pose> frames_of(const EntityStore& store, const Joint& joint);
// The distance between a rope's ends, a hinge's angle or a slider's offset. It is 0 for the other types.
double position_of(const EntityStore& store, const Joint& joint);
// Whether a joint other than a rope holds the two together. They then do not collide.
bool are_joined(const EntityStore& store, const SimEntity& first, const SimEntity& second);

// How fast a rope's ends may move apart in the next `seconds`.
double max_separation_speed(const RopeStep& rope, double distance, double seconds);
// Turns the winches by one tick, and lists the joints whose bodies are in the physics.
std::vector<BodyJoint> start_joints(EntityStore& store);

// Nothing unless the vehicle's only joint is a rope.
std::optional<Tether> tether_of(const EntityStore& store, const SimEntity& vehicle);
// A replica's stand-in for that rope and its load, for one tick. `frame` is the velocity of the vehicle's carrier.
void pull_on_tether(EntityStore& store, SimEntity& vehicle, const Velocities& frame);

}  // namespace helipad::sim
