#pragma once

#include "core/movement/bodies/character_impacts.hpp"
#include "core/movement/entities/entity_store.hpp"

// Crates and helicopters.
namespace helipad::sim {

// For a vector so large that its length could overflow.
inline Vec3 clamp_components(Vec3 v, double limit) {
    return {std::clamp(v.x, -limit, limit), std::clamp(v.y, -limit, limit), std::clamp(v.z, -limit, limit)};
}

inline Vec3 clamp_length(Vec3 v, double size) {
    return length(v) > size ? normalized(v) * size : v;
}

// Gives a dynamic body a pose, and a velocity and a spin apart from its carrier's, which may be null.
void set_body_state(EntityStore& store, SimEntity& body, const Pose& pose, const SimEntity* carrier,
                    const Velocities& own);
// Likewise, where it is.
inline void set_body_velocity(EntityStore& store, SimEntity& body, const SimEntity* carrier, Vec3 velocity, Vec3 spin) {
    set_body_state(store, body, body.pose, carrier, {velocity, spin});
}
// A character pushes with all its strength for one tick, or until the body moves that way at `speed`.
void push_body(EntityStore& store, SimEntity& body, Vec3 direction, double speed);
// In the world's axes.
Vec3 spin_from_impulse(const SimEntity& body, Vec3 angular_impulse);
// A script's impulses, in the world's axes, which take effect at the start of the next step.
void apply_impulse(EntityStore& store, SimEntity& body, Vec3 impulse, Vec3 angular_impulse);
// Steps every dynamic body by one tick. Call when the decks have moved. The store must have physics. False if the
// contact buffer overflowed.
[[nodiscard]] bool step_dynamic_bodies(EntityStore& store, CharacterImpacts& impacts);

}  // namespace helipad::sim
