#include "core/movement/bodies/contact_solver.hpp"

namespace helipad::sim {
namespace {

// The spin that an angular impulse gives to each kilogram.
Vec3 spin_per_impulse(const BodyDef& def, Vec3 impulse) {
    const Quat axes = def.pose.rotation * def.mass_properties.axes;
    const Vec3 inertia = def.mass_properties.inertia;
    const Vec3 own = inverse(axes) * def.axis.value_or(without_axes(impulse, def.locked.rotation));
    if (!def.axis)
        return without_axes(axes * Vec3{own.x / inertia.x, own.y / inertia.y, own.z / inertia.z}, def.locked.rotation);
    return *def.axis * (dot(impulse, *def.axis) / dot(inertia, {own.x * own.x, own.y * own.y, own.z * own.z}));
}

// Drives the speed of one point of the body, along one direction, towards a target.
struct AxisConstraint {
    AxisConstraint(const RigidBody& body, Vec3 point, Vec3 axis, double speed)
        : push(body.allowed(axis)),
          lever(cross(point - body.centre(), axis)),
          turn(spin_per_impulse(body.def, lever)),
          mass(1 / (1 + dot(lever, turn))),
          target(speed) {}

    // The whole impulse that would reach the target.
    [[nodiscard]] double needed(const RigidBody& body) const {
        return impulse + (target - dot(body.velocity, push) - dot(body.spin, lever)) * mass;
    }
    // Returns the size of the change.
    double apply(RigidBody& body, double whole) {
        const double change = whole - impulse;
        impulse = whole;
        body.velocity += push * change;
        body.spin += turn * change;
        return std::abs(change);
    }

    Vec3 push, lever, turn;
    double mass, target;
    double impulse = 0;
};

struct PointConstraint {
    AxisConstraint normal, tangent, bitangent;
    double friction;

    double solve_friction(RigidBody& body) {
        const Vec2 needed{tangent.needed(body), bitangent.needed(body)};
        const double limit = friction * normal.impulse;
        const double size = std::sqrt(dot(needed, needed));
        const double share = size > limit ? limit / size : 1;
        const double change = tangent.apply(body, needed.x * share);
        return change + bitangent.apply(body, needed.y * share);
    }
    double solve_normal(RigidBody& body) { return normal.apply(body, std::max(normal.needed(body), 0.0)); }
};

PointConstraint constraint_at(const RigidBody& body, const Manifold& manifold, const ContactPoint& contact,
                              double seconds) {
    const Vec3 normal = manifold.touch.normal;
    const Vec3 tangent = normalized(cross(normal, std::abs(normal.x) > std::abs(normal.y) ? up_axis : right_axis));
    const Vec3 bitangent = cross(normal, tangent);
    const Vec3 point = lerp(contact.on_first, contact.on_second, 0.5);
    const double gap = std::max(dot(contact.on_first - contact.on_second, normal), 0.0);
    const Vec3 theirs = manifold.other->velocity_at(point);
    // To friction, a surface that carries nobody stands still.
    const Vec3 surface = (manifold.touch.carries ? theirs : Vec3{}) + manifold.surface.velocity;
    const double closing = dot(theirs - body.velocity_at(point), normal);
    const bool bounces = manifold.surface.bounce > 0 && closing > std::max(min_bounce_speed, gap / seconds);
    return {{body, point, normal, dot(theirs, normal) + (bounces ? manifold.surface.bounce * closing : -gap / seconds)},
            {body, point, tangent, dot(surface, tangent)},
            {body, point, bitangent, dot(surface, bitangent)},
            manifold.surface.friction};
}

}  // namespace

Pose RigidBody::moved(Vec3 shift, Vec3 turn) const {
    if (turn == Vec3{}) return {def.pose.position + shift, def.pose.rotation};
    const Quat rotation = rotation_from_vector(turn);
    const Vec3 pivot = centre();
    return {pivot + shift + rotation * (def.pose.position - pivot), normalized(rotation * def.pose.rotation)};
}

Vec3 RigidBody::allowed(Vec3 move) const {
    return without_axes(move, locked_position_axes(def));
}

void solve_velocities(RigidBody& body, std::span<const Manifold> manifolds, double seconds) {
    // More than the server makes, which has the last step's impulses to start from.
    constexpr int max_iterations = 20;
    constexpr double settled = 1e-5;  // metres a second
    std::vector<PointConstraint> constraints;
    constraints.reserve(4 * manifolds.size());
    for (const Manifold& manifold : manifolds)
        for (const ContactPoint& point : manifold.points)
            constraints.push_back(constraint_at(body, manifold, point, seconds));
    for (int i = 0; i < max_iterations; ++i) {
        double change = 0;
        for (PointConstraint& constraint : constraints) change += constraint.solve_friction(body);
        for (PointConstraint& constraint : constraints) change += constraint.solve_normal(body);
        if (change < settled) break;
    }
}

void solve_positions(RigidBody& body, std::span<const Manifold> manifolds, double seconds) {
    // These are the server's, so that a body comes out of the ground as fast as it does there.
    constexpr int iterations = 2;
    constexpr double share = 0.2;
    constexpr double max_depth = 0.2;
    const Pose start = inverse(body.def.pose);
    body.def.pose = body.pose_after(seconds);
    for (int i = 0; i < iterations; ++i) {
        for (const Manifold& manifold : manifolds) {
            const Pose carry = manifold.other->pose_after(seconds) * inverse(manifold.other->def.pose);
            for (const ContactPoint& point : manifold.points) {
                const Vec3 own = body.def.pose * (start * point.on_first);
                const Vec3 theirs = carry * point.on_second;
                const double depth = std::min(dot(theirs - own, manifold.touch.normal) - penetration_slop, max_depth);
                if (depth <= 0) continue;
                const AxisConstraint axis(body, lerp(own, theirs, 0.5), manifold.touch.normal, 0);
                const double impulse = share * depth * axis.mass;
                body.def.pose = body.moved(axis.push * impulse, axis.turn * impulse);
            }
        }
    }
}

}  // namespace helipad::sim
