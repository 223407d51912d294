#pragma once

#include "server/sim/scene.hpp"

namespace helipad::sim {

// Whoever sits in a helicopter's first seat, if anyone.
const Walker* pilot_of(const Scene& scene, const Node& body);
// Adds one tick of lift, torque and drag to a helicopter's own velocity and spin. Gravity is left to the physics.
void fly(Scene& scene, Node& helicopter);
// Whether the rotor is pulling it off the ground, however gently.
bool lifts_off(const Scene& scene, const Node& helicopter);

}  // namespace helipad::sim
