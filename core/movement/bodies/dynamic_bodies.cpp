#include "core/movement/bodies/dynamic_bodies.hpp"

#include <vector>

#include "core/movement/bodies/helicopter.hpp"
#include "core/movement/bodies/joints.hpp"
#include "core/movement/bodies/squeeze.hpp"
#include "core/movement/bodies/vehicle_controller.hpp"
#include "core/movement/collision/plane_constraint.hpp"

// The physics moves a body in the world's frame. Between steps its velocity is kept relative to its carrier, so it
// shares every change in the deck's velocity, and neither damping nor drag works against the ride. `own_velocity` is
// measured at the centre of mass, and `velocity` at the origin.
namespace helipad::sim {
namespace {

constexpr double push_force = 400;  // newtons
constexpr double min_support_normal_y = 0.5;
// A supported body stays put against this share of its weight.
constexpr double crate_static_friction = 0.03;
constexpr double helicopter_static_friction = 0.12;
constexpr double max_rest_drift = 0.003;  // metres: a body that went further has only just been stopped

// The carrier's velocity under a body at the start of the step.
Velocities carrier_velocity_at(const SimEntity* carrier, const SimEntity& body) {
    if (carrier == nullptr) return {};
    const Vec3 arm = centre_of(body, body.previous_pose) - carrier->previous_pose.position;
    return {along_plane(body.def->plane, carrier->velocity + cross(carrier->spin, arm)),
            about_normal(body.def->plane, carrier->spin)};
}

// Where the carrier alone would have taken it.
Pose carried_pose(const SimEntity* carrier, const SimEntity& body) {
    const Pose& start = body.previous_pose;
    if (carrier == nullptr) return start;
    return {
        start.position + along_plane(body.def->plane, carrier->displacement_at(start.position)),
        normalized(rotation_from_vector(about_normal(body.def->plane, carrier->rotation_delta())) * start.rotation)};
}

// Whether something that the physics does not know of may move it.
bool must_stay_awake(const EntityStore& store, const SimEntity& body) {
    const DynamicState& state = *body.dynamic;
    return body.carrier != EntityId::none || state.pending_velocity != Vec3{} || state.lift != Vec3{} ||
           !state.passing_through.empty() || state.touched || state.overlap_state != OverlapState::clear ||
           body.controller || pilot_of(store, body) != nullptr;
}

void start_step(EntityStore& store, SimEntity& body, CharacterImpacts& impacts) {
    DynamicState& state = store.edit_body(body);
    Physics& physics = *store.physics;
    body.previous_pose = body.pose;
    const SimEntity* const carrier = store.find(body.carrier);
    if (must_stay_awake(store, body)) physics.keep_awake(body.body);
    state.awake = physics.awake(body.body);
    if (!state.awake) return;

    body.own_velocity += std::exchange(state.pending_velocity, {});
    if (state.touched) state.own_spin += std::exchange(state.pending_spin, {});
    const bool controlled = body.controller && apply_controller_forces(store, body);
    if (!controlled && body.def->kind == EntityKind::helicopter) apply_helicopter_forces(store, body);
    body.own_velocity = body.own_velocity * std::max(0.0, 1 - body.def->damping * store.dt);
    state.own_spin = state.own_spin * std::max(0.0, 1 - body.def->angular_damping * store.dt);

    const Velocities frame = carrier_velocity_at(carrier, body);
    impacts.resolve(store, body, frame);
    if (body.tether) pull_on_tether(store, body, frame);
    physics.set_velocity(body.body,
                         clamp_length(along_plane(body.def->plane, body.own_velocity) + frame.velocity, max_speed),
                         clamp_length(about_normal(body.def->plane, state.own_spin) + frame.spin, max_spin));
}

struct Support {
    bool found = false;
    const SimEntity* deck = nullptr;
    double depth = 0;  // of the deepest contact, below or not
};

// A body rides the deck that it lies on, or the one that the body below it rides.
const SimEntity* deck_of_touch(const EntityStore& store, const Touch& touch) {
    const SimEntity* other = store.find(touch.other);
    if (other == nullptr || !touch.carries) return nullptr;
    if (is_dynamic(other->def->kind)) return store.find(other->carrier);
    return other->can_move() ? other : nullptr;
}

Support support_of(const EntityStore& store, const SimEntity& body) {
    Support support;
    for (const Touch& touch : store.physics->touches_of(body.id)) {
        if (passes_through(body, touch)) continue;
        support.depth = std::max(support.depth, touch.depth);
        if (touch.normal.y < min_support_normal_y) continue;
        support.found = true;
        const SimEntity* deck = deck_of_touch(store, touch);
        if (deck != nullptr && (support.deck == nullptr || deck->id == body.carrier)) support.deck = deck;
    }
    return support;
}

bool comes_to_rest(const EntityStore& store, const SimEntity& body, const Support& support) {
    const bool helicopter = body.def->kind == EntityKind::helicopter;
    if (body.dynamic->pushed || (body.def->surface && body.def->surface->friction < crate_static_friction))
        return false;
    if (!support.found || support.depth > 2 * penetration_slop || (helicopter && is_lifting_off(store, body)))
        return false;
    const double slow =
        (helicopter ? helicopter_static_friction : crate_static_friction) * std::abs(store.gravity) * store.dt;
    const Vec3 inertia = mass_of(body.def->shape).inertia;
    const double arm = std::sqrt(inertia.x + inertia.y + inertia.z);
    return length(body.own_velocity) < slow && length(body.dynamic->own_spin) * arm < slow;
}

// Changing carriers does not change the body's velocity in the world.
void update_carrier(EntityStore& store, SimEntity& body, const Pose& pose, const SimEntity* carrier,
                    const Support& support) {
    DynamicState& state = store.edit_body(body);
    const SimEntity* next = support.deck;
    if (support.found) {
        state.grace = next != nullptr ? store.carry_grace_ticks() : 0;
    } else if (state.grace > 0) {
        --state.grace;
        next = carrier;
    }
    Velocities own{body.own_velocity, state.own_spin};
    if (next != carrier) {
        const Vec3 position = centre_of(body, pose);
        if (carrier != nullptr) own = {own.velocity + carrier->velocity_at(position), own.spin + carrier->spin};
        if (next != nullptr) own = {own.velocity - next->velocity_at(position), own.spin - next->spin};
        state.resting = false;
    }
    set_body_state(store, body, pose, next, own);
}

// True if the body has been squeezed.
bool finish_step(EntityStore& store, SimEntity& body, bool squeezed) {
    DynamicState& state = store.edit_body(body);
    Physics& physics = *store.physics;
    const bool was_awake = std::exchange(state.awake, physics.awake(body.body));
    body.asleep = !was_awake && !state.awake;
    if (body.asleep) return false;
    if (state.overlap_state != OverlapState::clear) {
        physics.set_pose(body.body, body.pose);
        set_body_velocity(store, body, nullptr, {}, {});
        return false;
    }

    const SimEntity* const carrier = store.find(body.carrier);
    const Velocities frame = carrier_velocity_at(carrier, body);
    const BodyState result = physics.state_of(body.body);
    body.own_velocity = along_plane(body.def->plane, result.velocity) - frame.velocity;
    state.own_spin = result.spin - frame.spin;

    Pose carried = carried_pose(carrier, body);
    // The physics went along the tangent, where the deck went along an arc.
    const Vec3 bend = centre_of(body, carried) - (centre_of(body, body.previous_pose) + frame.velocity * store.dt);
    Pose pose{snap_to_wall(body.def->plane, result.pose.position + along_plane(body.def->plane, bend)),
              result.pose.rotation};
    carried.position = snap_to_wall(body.def->plane, carried.position);

    const Support support = support_of(store, body);
    const bool stayed = distance(pose.position, carried.position) < max_rest_drift;
    state.resting = squeezed || (stayed && comes_to_rest(store, body, support));
    if (state.resting) {
        pose = carried;
        body.own_velocity = state.own_spin = {};
    }
    const bool stopped = stop_at_fixed(store, body, pose, frame.velocity);
    state.resting = state.resting && !stopped;
    // Setting a pose puts off sleep, so a body that is about to fall asleep is left alone until it has.
    const bool falling_asleep = state.resting && state.awake && !must_stay_awake(store, body);
    if (pose != result.pose && !falling_asleep) physics.set_pose(body.body, pose);
    update_carrier(store, body, pose, carrier, support);
    state.touched = state.pushed = false;
    return squeezed || stopped;
}

}  // namespace

void set_body_state(EntityStore& store, SimEntity& body, const Pose& pose, const SimEntity* carrier,
                    const Velocities& own) {
    const std::optional<Plane>& plane = body.def->plane;
    Velocities velocities{along_plane(plane, own.velocity), about_normal(plane, own.spin)};
    body.carrier = carrier != nullptr ? carrier->id : EntityId::none;
    body.own_velocity = velocities.velocity;
    store.edit_body(body).own_spin = velocities.spin;
    if (body.def->shape.facets) velocities.velocity -= cross(velocities.spin, centre_of(body, pose) - pose.position);
    if (carrier != nullptr) {
        velocities.velocity += along_plane(plane, carrier->velocity_at(pose.position));
        velocities.spin += about_normal(plane, carrier->spin);
    }
    store.move(body, pose, velocities);
}

void push_body(EntityStore& store, SimEntity& body, Vec3 direction, double speed) {
    DynamicState& state = store.edit_body(body);
    const double lacking = speed - dot(body.own_velocity + state.pending_velocity, direction);
    state.pending_velocity += direction * std::clamp(lacking, 0.0, push_force / body.def->mass * store.dt);
}

Vec3 spin_from_impulse(const SimEntity& body, Vec3 angular_impulse) {
    const MassProperties mass_properties = mass_of(body.def->shape);
    const Vec3 inertia = mass_properties.inertia * body.def->mass;
    const Quat axes = body.pose.rotation * mass_properties.axes;
    const Vec3 local = inverse(axes) * angular_impulse;
    return axes * Vec3{local.x / inertia.x, local.y / inertia.y, local.z / inertia.z};
}

void apply_impulse(EntityStore& store, SimEntity& body, Vec3 impulse, Vec3 angular_impulse) {
    constexpr double negligible = 0.01;  // a second squared: such as the drag on a body that has all but stopped
    if (impulse == Vec3{} && angular_impulse == Vec3{}) return;
    DynamicState& state = store.edit_body(body);
    state.pending_velocity += impulse / body.def->mass;
    state.pending_spin += spin_from_impulse(body, angular_impulse);
    state.touched = true;
    state.pushed = std::max(length(state.pending_velocity), length(state.pending_spin)) > negligible * store.dt;
}

bool step_dynamic_bodies(EntityStore& store, CharacterImpacts& impacts) {
    std::vector<Physics::BodyPair> passing;
    store.collect_woken();
    impacts.start_step(store);
    EntityStore::for_each(store.active_bodies(), [&](SimEntity& body) {
        start_step(store, body, impacts);
        for (const EntityId other : body.dynamic->passing_through) passing.emplace_back(body.id, other);
    });
    std::ranges::sort(passing);
    const bool complete = store.physics->step(store.dt, passing);
    store.collect_woken();
    const std::vector<EntityId> squeezed = resolve_squeezes(store);
    std::vector<SimEntity*> crushed;
    EntityStore::for_each(store.active_bodies(), [&](SimEntity& body) {
        if (finish_step(store, body, std::ranges::binary_search(squeezed, body.id))) crushed.push_back(&body);
    });
    // A new rigid body keeps the solver from warm-starting with the forces of the squeeze.
    for (SimEntity* body : crushed) store.recreate_body(*body);
    store.prune_active_bodies();
    return complete;
}

}  // namespace helipad::sim
