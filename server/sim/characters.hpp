#pragma once

#include <string>
#include <vector>

#include "server/sim/scene.hpp"

// Characters on foot.
namespace helipad::sim {

Node& add_walker(Scene& scene, EntityId id, std::string name, std::string data);
// Puts a character at rest at `feet`, or clear of whatever is there, and on the floor if that is right below.
void stand_at(Scene& scene, Node& character, Vec3 feet, double yaw);
// Moves every character on by one tick. Call when everything else has moved.
void move_characters(Scene& scene);

}  // namespace helipad::sim
