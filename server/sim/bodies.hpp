#pragma once

#include "server/sim/impacts.hpp"
#include "server/sim/scene.hpp"

// Crates and helicopters.
namespace helipad::sim {

inline Vec3 at_most(Vec3 v, double size) {
    return length(v) > size ? normalized(v) * size : v;
}

// Gives a loose body a pose, and a velocity and a spin apart from its carrier's, which may be null.
void set_body_state(Scene& scene, Node& body, const Pose& pose, const Node* carrier, const Twist& own);
// Likewise, where it is.
inline void set_body_velocity(Scene& scene, Node& body, const Node* carrier, Vec3 velocity, Vec3 spin) {
    set_body_state(scene, body, body.pose, carrier, {velocity, spin});
}
// A character pushes with all its strength for one tick, or until the body moves that way at `speed`.
void shove(Scene& scene, Node& body, Vec3 direction, double speed);
// In the world's axes.
Vec3 spin_from(const Node& body, Vec3 angular_impulse);
// A script's impulses, in the world's axes, which take effect at the start of the next step.
void urge(Scene& scene, Node& body, Vec3 impulse, Vec3 angular_impulse);
// Moves every loose body on by one tick. Call when the decks have moved. The scene must have physics.
// False if contacts were dropped for lack of room.
[[nodiscard]] bool move_bodies(Scene& scene, Impacts& impacts);

}  // namespace helipad::sim
