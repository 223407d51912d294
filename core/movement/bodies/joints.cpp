#include "core/movement/bodies/joints.hpp"

#include <numbers>

#include "core/movement/bodies/dynamic_bodies.hpp"

namespace helipad::sim {
namespace {

// Past this, a winch slips. So a load that is stuck, or has been teleported, is not torn through the level.
constexpr double max_rope_stretch = 0.25;
constexpr double max_joint_acceleration = 1000;

RopeStep turn_winch(Winch& winch, double distance, double seconds) {
    const double before = std::max(winch.paid_out, distance - max_rope_stretch);
    const double change = std::clamp(winch.length - before, -winch.speed * seconds, winch.speed * seconds);
    winch.paid_out = before + change;
    return {before, change / seconds};
}

bool is_taut(const RopeStep& rope, double distance) {
    constexpr double slack = 0.05;
    return distance > rope.length - slack;
}

bool lies_on_something(const EntityStore& store, const SimEntity& body) {
    constexpr double least_up = 0.5;
    const auto is_below = [](const Touch& touch) { return touch.normal.y > least_up; };
    return !body.dynamic->awake || (store.physics && std::ranges::any_of(store.physics->touches_of(body.id), is_below));
}

}  // namespace

std::pair<Pose, Pose> frames_of(const EntityStore& store, const Joint& joint) {
    const SimEntity* const a = store.find(joint.a);
    return {a != nullptr ? a->pose * joint.frame_a : joint.frame_a, store.find(joint.b)->pose * joint.frame_b};
}

double position_of(const EntityStore& store, const Joint& joint) {
    const auto [a, b] = frames_of(store, joint);
    const Pose offset = inverse(a) * b;
    if (joint.type == JointType::rope) return length(offset.position);
    if (joint.type == JointType::slider) return offset.position.x;
    if (joint.type != JointType::hinge) return 0;
    return std::remainder(2 * std::atan2(offset.rotation.x, offset.rotation.w), 2 * std::numbers::pi);
}

bool are_joined(const EntityStore& store, const SimEntity& first, const SimEntity& second) {
    if (first.joint_count == 0 || second.joint_count == 0) return false;
    return std::ranges::any_of(store.joints, [&](const auto& entry) {
        const Joint& joint = entry.second;
        return joint.type != JointType::rope && std::minmax(joint.a, joint.b) == std::minmax(first.id, second.id);
    });
}

double max_separation_speed(const RopeStep& rope, double distance, double seconds) {
    constexpr double recovery_seconds = 0.08;
    const double slack = rope.length - distance;
    return rope.rate + slack / (slack > 0 ? seconds : std::max(recovery_seconds, 2 * seconds));
}

std::vector<BodyJoint> start_joints(EntityStore& store) {
    std::vector<BodyJoint> joints;
    for (auto& [name, joint] : store.joints) {
        SimEntity* const a = store.find(joint.a);
        SimEntity* const b = store.find(joint.b);
        // What a player holds has no body.
        if (b->body == BodyId::none || (a != nullptr && a->body == BodyId::none)) continue;
        BodyJoint& next = joints.emplace_back(&joint, a != nullptr ? a->body : BodyId::none, b->body);
        bool pulls = true;
        if (joint.type == JointType::rope) {
            const double apart = position_of(store, joint);
            next.rope = turn_winch(joint.winch, apart, store.dt);
            pulls = is_taut(next.rope, apart);
        }
        for (SimEntity* end : {a, b}) {
            if (end == nullptr || !end->dynamic) continue;
            const double arm = joint.type == JointType::hinge ? distance(end->bounds.min, end->bounds.max) : 1;
            next.max_force += max_joint_acceleration * end->def->mass * arm;
            DynamicState& state = store.edit_body(*end);
            state.touched = true;
            state.pushed = state.pushed || pulls;
        }
    }
    return joints;
}

std::optional<Tether> tether_of(const EntityStore& store, const SimEntity& vehicle) {
    if (vehicle.joint_count != 1) return std::nullopt;
    const auto holds_it = [&](const auto& entry) {
        return entry.second.a == vehicle.id || entry.second.b == vehicle.id;
    };
    const Joint& rope = std::ranges::find_if(store.joints, holds_it)->second;
    if (rope.type != JointType::rope) return std::nullopt;

    const bool is_a = rope.a == vehicle.id;
    auto [own, far] = frames_of(store, rope);
    if (!is_a) std::swap(own, far);
    Tether tether{.other = is_a ? rope.b : rope.a,
                  .anchor = (is_a ? rope.frame_a : rope.frame_b).position,
                  .position = far.position,
                  .winch = rope.winch};
    const SimEntity* const other = store.find(tether.other);
    if (other != nullptr) tether.velocity = other->velocity_at(far.position);
    if (other == nullptr || !other->dynamic) return tether;

    // The rope is taken to reach on to the load's origin.
    const double extra = distance(own.position, other->pose.position) - distance(own.position, far.position);
    tether.winch.length += extra;
    tether.winch.paid_out += extra;
    tether.load = other->id;
    tether.position = other->pose.position;
    tether.velocity = other->velocity;
    tether.mass_ratio = vehicle.def->mass / other->def->mass;
    tether.gravity = store.gravity * other->gravity_scale();
    tether.damping = other->def->damping;
    tether.supported = lies_on_something(store, *other);
    return tether;
}

void pull_on_tether(EntityStore& store, SimEntity& vehicle, const Velocities& frame) {
    Tether& tether = *vehicle.tether;
    DynamicState& state = store.edit_body(vehicle);
    const double dt = store.dt;
    const Vec3 anchor = vehicle.pose * tether.anchor;
    const Vec3 arm = anchor - centre_of(vehicle);
    const Vec3 along = normalized(tether.position - anchor);
    const double apart = distance(tether.position, anchor);
    const RopeStep rope = turn_winch(tether.winch, apart, dt);
    state.pushed = state.pushed || is_taut(rope, apart);

    const double on_floor = tether.velocity.y;
    tether.velocity = tether.velocity * std::max(0.0, 1 - tether.damping * dt) + up_axis * (tether.gravity * dt);
    const Vec3 own = vehicle.own_velocity + frame.velocity + cross(state.own_spin + frame.spin, arm) +
                     up_axis * (store.gravity * vehicle.gravity_scale() * dt);
    if (const double excess = dot(tether.velocity - own, along) - max_separation_speed(rope, apart, dt); excess > 0) {
        const Vec3 lever = cross(arm, along);
        const Vec3 turn = spin_from_impulse(vehicle, lever * vehicle.def->mass);
        const double pull = std::min(excess / (1 + dot(lever, turn) + tether.mass_ratio), max_speed);
        vehicle.own_velocity += along * pull;
        state.own_spin += turn * pull;
        tether.velocity -= along * (pull * tether.mass_ratio);
    }
    tether.supported = tether.supported && tether.velocity.y <= on_floor;
    if (tether.supported) tether.velocity.y = on_floor;
    tether.position += tether.velocity * dt;
}

}  // namespace helipad::sim
