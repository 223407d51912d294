#include "server/sim/bodies.hpp"

#include <vector>

#include "server/sim/helicopter.hpp"
#include "server/sim/planar.hpp"
#include "server/sim/squeeze.hpp"

// The physics moves a body in the world's frame. Between steps its velocity is kept relative to its carrier, so it
// shares every change in the deck's velocity, and neither damping nor drag works against the ride.
// That own velocity is its centre of mass's, and the entity's `velocity` is its origin's.
namespace helipad::sim {
namespace {

constexpr double push_force = 400;  // newtons
constexpr double least_up_to_support = 0.5;
// A supported body stays put against this share of its weight.
constexpr double crate_grip = 0.03;
constexpr double helicopter_grip = 0.12;
constexpr double most_creep = 0.003;  // metres: a body that went further has only just been stopped

// The carrier's velocity under a body at the start of the step.
Twist frame_of(const Node* carrier, const Node& body) {
    if (carrier == nullptr) return {};
    const Vec3 arm = centre_of(body, body.previous) - carrier->previous.position;
    return {along(body.def->plane, carrier->velocity + cross(carrier->spin, arm)),
            about(body.def->plane, carrier->spin)};
}

// Where the carrier alone would have taken it.
Pose carried_by(const Node* carrier, const Node& body) {
    const Pose& start = body.previous;
    if (carrier == nullptr) return start;
    return {start.position + along(body.def->plane, carrier->travel_of(start.position)),
            normalized(rotation_from_vector(about(body.def->plane, carrier->turn())) * start.rotation)};
}

// Whether something that the physics does not know of may move it.
bool must_stay_awake(const Scene& scene, const Node& body) {
    const Loose& state = *body.loose;
    return body.carrier != EntityId::none || state.shove != Vec3{} || state.lift != Vec3{} || !state.passing.empty() ||
           state.stirred || state.clearance != Clearance::free || pilot_of(scene, body) != nullptr;
}

void start_step(Scene& scene, Node& body, Impacts& impacts) {
    Loose& state = scene.edit_body(body);
    Physics& physics = *scene.physics;
    body.previous = body.pose;
    const Node* const carrier = scene.find(body.carrier);
    if (must_stay_awake(scene, body)) physics.keep_awake(body.body);
    state.awake = physics.awake(body.body);
    if (!state.awake) return;

    body.own_velocity += std::exchange(state.shove, {});
    if (state.stirred) state.own_spin += std::exchange(state.twirl, {});
    if (body.def->kind == Kind::helicopter) fly(scene, body);
    body.own_velocity = body.own_velocity * std::max(0.0, 1 - body.def->damping * scene.dt);
    state.own_spin = state.own_spin * std::max(0.0, 1 - body.def->angular_damping * scene.dt);

    const Twist frame = frame_of(carrier, body);
    impacts.resolve(scene, body, frame);
    physics.set_velocity(body.body, at_most(along(body.def->plane, body.own_velocity) + frame.velocity, max_speed),
                         at_most(about(body.def->plane, state.own_spin) + frame.spin, max_spin));
}

struct Support {
    bool found = false;
    const Node* deck = nullptr;
    double depth = 0;  // of the deepest contact, below or not
};

// A body rides the deck that it lies on, or the one that the body below it rides.
const Node* deck_behind(const Scene& scene, const Touch& touch) {
    const Node* other = scene.find(touch.other);
    if (other == nullptr || !touch.carries) return nullptr;
    if (is_loose(other->def->kind)) return scene.find(other->carrier);
    return other->mobile() ? other : nullptr;
}

Support support_of(const Scene& scene, const Node& body) {
    Support support;
    for (const Touch& touch : scene.physics->touches_of(body.id)) {
        if (passes(body, touch)) continue;
        support.depth = std::max(support.depth, touch.depth);
        if (touch.normal.y < least_up_to_support) continue;
        support.found = true;
        const Node* deck = deck_behind(scene, touch);
        if (deck != nullptr && (support.deck == nullptr || deck->id == body.carrier)) support.deck = deck;
    }
    return support;
}

bool comes_to_rest(const Scene& scene, const Node& body, const Support& support) {
    const bool helicopter = body.def->kind == Kind::helicopter;
    if (body.loose->urged) return false;
    if (!support.found || support.depth > 2 * resting_depth || (helicopter && lifts_off(scene, body))) return false;
    const double slow = (helicopter ? helicopter_grip : crate_grip) * std::abs(scene.gravity) * scene.dt;
    const Vec3 inertia = mass_of(body.def->shape).inertia;
    const double arm = std::sqrt(inertia.x + inertia.y + inertia.z);
    return length(body.own_velocity) < slow && length(body.loose->own_spin) * arm < slow;
}

// Changing carriers does not change the body's velocity in the world.
void ride(Scene& scene, Node& body, const Pose& pose, const Node* carrier, const Support& support) {
    Loose& state = scene.edit_body(body);
    const Node* next = support.deck;
    if (support.found) {
        state.grace = next != nullptr ? scene.ticks_in(scene.character.carry_grace) : 0;
    } else if (state.grace > 0) {
        --state.grace;
        next = carrier;
    }
    Twist own{body.own_velocity, state.own_spin};
    if (next != carrier) {
        const Vec3 position = centre_of(body, pose);
        if (carrier != nullptr) own = {own.velocity + carrier->velocity_at(position), own.spin + carrier->spin};
        if (next != nullptr) own = {own.velocity - next->velocity_at(position), own.spin - next->spin};
        state.resting = false;
    }
    set_body_state(scene, body, pose, next, own);
}

// True if the body has been squeezed.
bool finish_step(Scene& scene, Node& body, bool squeezed) {
    Loose& state = scene.edit_body(body);
    Physics& physics = *scene.physics;
    const bool was_awake = std::exchange(state.awake, physics.awake(body.body));
    body.dormant = !was_awake && !state.awake;
    if (body.dormant) return false;
    if (state.clearance != Clearance::free) {
        physics.set_pose(body.body, body.pose);
        set_body_velocity(scene, body, nullptr, {}, {});
        return false;
    }

    const Node* const carrier = scene.find(body.carrier);
    const Twist frame = frame_of(carrier, body);
    const BodyState result = physics.state_of(body.body);
    body.own_velocity = along(body.def->plane, result.velocity) - frame.velocity;
    state.own_spin = result.spin - frame.spin;

    Pose carried = carried_by(carrier, body);
    // The physics went along the tangent, where the deck went along an arc.
    const Vec3 bend = centre_of(body, carried) - (centre_of(body, body.previous) + frame.velocity * scene.dt);
    Pose pose{onto(body.def->plane, result.pose.position + along(body.def->plane, bend)), result.pose.rotation};
    carried.position = onto(body.def->plane, carried.position);

    const Support support = support_of(scene, body);
    const bool stayed = distance(pose.position, carried.position) < most_creep;
    state.resting = squeezed || (stayed && comes_to_rest(scene, body, support));
    if (state.resting) {
        pose = carried;
        body.own_velocity = state.own_spin = {};
    }
    const bool stopped = stop_at_fixed(scene, body, pose, frame.velocity);
    state.resting = state.resting && !stopped;
    // Setting a pose puts off sleep, so a body that is about to fall asleep is left alone until it has.
    const bool dozing = state.resting && state.awake && !must_stay_awake(scene, body);
    if (pose != result.pose && !dozing) physics.set_pose(body.body, pose);
    ride(scene, body, pose, carrier, support);
    state.stirred = state.urged = false;
    return squeezed || stopped;
}

}  // namespace

void set_body_state(Scene& scene, Node& body, const Pose& pose, const Node* carrier, const Twist& own) {
    const std::optional<Plane>& plane = body.def->plane;
    Twist twist{along(plane, own.velocity), about(plane, own.spin)};
    body.carrier = carrier != nullptr ? carrier->id : EntityId::none;
    body.own_velocity = twist.velocity;
    scene.edit_body(body).own_spin = twist.spin;
    if (body.def->shape.facets) twist.velocity -= cross(twist.spin, centre_of(body, pose) - pose.position);
    if (carrier != nullptr) {
        twist.velocity += along(plane, carrier->velocity_at(pose.position));
        twist.spin += about(plane, carrier->spin);
    }
    scene.move(body, pose, twist);
}

void shove(Scene& scene, Node& body, Vec3 direction, double speed) {
    Loose& state = scene.edit_body(body);
    const double lacking = speed - dot(body.own_velocity + state.shove, direction);
    state.shove += direction * std::clamp(lacking, 0.0, push_force / body.def->mass * scene.dt);
}

Vec3 spin_from(const Node& body, Vec3 angular_impulse) {
    const MassLayout layout = mass_of(body.def->shape);
    const Vec3 inertia = layout.inertia * body.def->mass;
    const Quat axes = body.pose.rotation * layout.axes;
    const Vec3 local = inverse(axes) * angular_impulse;
    return axes * Vec3{local.x / inertia.x, local.y / inertia.y, local.z / inertia.z};
}

void urge(Scene& scene, Node& body, Vec3 impulse, Vec3 angular_impulse) {
    constexpr double feeble = 0.01;  // a second squared: such as the drag on a body that has all but stopped
    if (impulse == Vec3{} && angular_impulse == Vec3{}) return;
    Loose& state = scene.edit_body(body);
    state.shove += impulse / body.def->mass;
    state.twirl += spin_from(body, angular_impulse);
    state.stirred = true;
    state.urged = std::max(length(state.shove), length(state.twirl)) > feeble * scene.dt;
}

bool move_bodies(Scene& scene, Impacts& impacts) {
    std::vector<Physics::Passing> passing;
    scene.collect_woken();
    impacts.start_step(scene);
    Scene::for_each(scene.restless(), [&](Node& body) {
        start_step(scene, body, impacts);
        for (const EntityId other : body.loose->passing) passing.emplace_back(body.id, other);
    });
    std::ranges::sort(passing);
    const bool complete = scene.physics->step(scene.dt, passing);
    scene.collect_woken();
    const std::vector<EntityId> squeezed = relieve_squeezes(scene);
    std::vector<Node*> crushed;
    Scene::for_each(scene.restless(), [&](Node& body) {
        if (finish_step(scene, body, std::ranges::binary_search(squeezed, body.id))) crushed.push_back(&body);
    });
    // Or the solver would start its next step from the forces of the squeeze.
    for (Node* body : crushed) scene.renew_body(*body);
    scene.drop_dormant();
    return complete;
}

}  // namespace helipad::sim
