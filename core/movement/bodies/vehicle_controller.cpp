#include "core/movement/bodies/vehicle_controller.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/bodies/helicopter.hpp"

namespace helipad::sim {

bool apply_controller_forces(EntityStore& store, SimEntity& vehicle) {
    // Far past what reaches the greatest speed or spin within a tick, and far short of overflowing.
    constexpr double max_force = 1e24;
    constexpr double hovering = 0.01;
    const double mass = vehicle.def->mass;
    const MassProperties mass_properties = mass_of(vehicle.def->shape);
    const CharacterState* const pilot = pilot_of(store, vehicle);
    DynamicState& state = store.edit_body(vehicle);
    ControlledVehicle body{.pose = vehicle.pose,
                           .gravity = vehicle.gravity_scale() * store.gravity,
                           .centre_of_mass = centre_of(vehicle),
                           .velocity = vehicle.own_velocity,
                           .spin = state.own_spin,
                           .mass = mass,
                           .inertia = mass_properties.inertia * mass,
                           .inertia_axes = mass_properties.axes,
                           .piloted = pilot != nullptr};
    if (!store.controllers.step(store, vehicle, body, pilot)) return false;

    const Vec3 acceleration = clamp_components(body.force, max_force) / mass;
    vehicle.own_velocity += acceleration * store.dt;
    state.own_spin += spin_from_impulse(vehicle, clamp_components(body.torque, max_force) * store.dt);
    // Or static friction would hold down a vehicle that lifts off gently.
    state.pushed = state.pushed || acceleration.y + body.gravity > hovering;
    return true;
}

}  // namespace helipad::sim
