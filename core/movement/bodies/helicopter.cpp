#include "core/movement/bodies/helicopter.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"

namespace helipad::sim {
namespace {

// Far past what reaches max_speed or max_spin within a tick, and far short of overflowing.
constexpr double max_acceleration = 1e12;

double clamp_acceleration(double acceleration) {
    return std::clamp(acceleration, -max_acceleration, max_acceleration);
}

double gravity_on(const EntityStore& store, const SimEntity& helicopter) {
    return store.gravity * helicopter.def->gravity_scale;
}

double collective_of(const CharacterState& pilot) {
    return pilot.steer ? pilot.steer->direction.y : 0;
}

// For each kilogram, in the world's axes.
Vec3 torque_towards(Quat camera, const SimEntity& helicopter) {
    const Quat turn = camera * inverse(helicopter.pose.rotation);
    return Vec3{turn.x, turn.y, turn.z} *
           ((turn.w < 0 ? -1 : 1) * clamp_acceleration(helicopter.def->helicopter.torque_power));
}

// The share of a speed that quadratic drag takes in one tick: at most all of it.
double drag_share(double speed, double drag, double mass, double dt) {
    return speed == 0 || drag == 0 ? 0 : std::min(1.0, speed * drag / mass * dt);
}

// In a side-scroller the camera gives no direction, so the steer's x banks it. It rights itself without swinging past.
// Returns the spin that this tick adds.
Vec3 bank(const CharacterState& pilot, const SimEntity& helicopter, Vec3 normal, double dt) {
    constexpr double steepest = 0.45;  // radians
    constexpr double max_per_tick = 0.25;
    const MassProperties mass_properties = mass_of(helicopter.def->shape);
    const Vec3 share = inverse(helicopter.pose.rotation * mass_properties.axes) * normal;
    const double moment = dot(mass_properties.inertia, {share.x * share.x, share.y * share.y, share.z * share.z});
    const double power = std::max(clamp_acceleration(helicopter.def->helicopter.torque_power), 0.0);
    const double rate = std::min(std::sqrt(power / moment), max_per_tick / dt);

    const Vec3 wanted =
        rotation_from_vector(normal * (pilot.steer ? -steepest * pilot.steer->direction.x : 0)) * up_axis;
    const Vec3 mast = helicopter.pose.rotation * up_axis;
    const double error = std::atan2(dot(cross(mast, wanted), normal), dot(mast, wanted));
    return normal * ((rate * rate * error - 2 * rate * dot(helicopter.dynamic->own_spin, normal)) * dt);
}

}  // namespace

const CharacterState* pilot_of(const EntityStore& store, const SimEntity& body) {
    if ((body.def->kind != EntityKind::helicopter && !body.controller) || body.occupants.empty()) return nullptr;
    const SimEntity* pilot = store.find(body.occupants.front());
    return pilot != nullptr ? pilot->character_state.get() : nullptr;
}

void apply_helicopter_forces(EntityStore& store, SimEntity& helicopter) {
    const HelicopterDef& constants = helicopter.def->helicopter;
    const double mass = helicopter.def->mass;
    const double dt = store.dt;
    const Quat rotation = helicopter.pose.rotation;
    DynamicState& state = store.edit_body(helicopter);

    // Without a pilot the lift stays as it is: zero, or in a passenger's replica what the server last sent.
    Vec3 torque;
    if (const CharacterState* pilot = pilot_of(store, helicopter)) {
        const Vec3 target = rotation * up_axis *
                            clamp_acceleration(collective_of(*pilot) * constants.power - gravity_on(store, helicopter));
        state.lift = lerp(state.lift, target, std::clamp(dt * constants.power_filter_factor, 0.0, 1.0));
        if (const auto& plane = helicopter.def->plane; plane && plane->kind == PlaneKind::wall) {
            state.own_spin += bank(*pilot, helicopter, plane->normal(), dt);
        } else if (pilot->camera) {
            torque = torque_towards(*pilot->camera, helicopter);
        }
    }

    Vec3& velocity = helicopter.own_velocity;
    velocity += state.lift * dt - velocity * drag_share(length(velocity), constants.drag, mass, dt);

    const MassProperties mass_properties = mass_of(helicopter.def->shape);
    const Vec3 inertia = mass_properties.inertia;
    const Quat axes = rotation * mass_properties.axes;
    const Vec3 local_torque = inverse(axes) * torque;
    const double rate = length(state.own_spin);
    Vec3 spin = inverse(axes) * state.own_spin;
    for (double Vec3::* const axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        spin.*axis += local_torque.*axis / inertia.*axis * dt -
                      spin.*axis * drag_share(rate, constants.angular_drag, mass * inertia.*axis, dt);
    }
    state.own_spin = axes * spin;
}

bool is_lifting_off(const EntityStore& store, const SimEntity& helicopter) {
    constexpr double hovering = 0.01;
    const CharacterState* pilot = pilot_of(store, helicopter);
    return (pilot != nullptr && collective_of(*pilot) > 0) ||
           helicopter.dynamic->lift.y + gravity_on(store, helicopter) > hovering;
}

}  // namespace helipad::sim
