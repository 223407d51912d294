#include "server/sim/platforms.hpp"

namespace helipad::sim {
namespace {

void move_kinematic(Scene& scene, Node& node, const Pose& pose, const Twist& twist) {
    node.own_velocity = twist.velocity;
    scene.move(node, pose, twist);
}

bool turns_by_rule(const Node& node) {
    return !node.def->face_movement && !node.guided;
}

// Notes where the node comes from, and returns the rotation that it keeps or was given.
Quat set_off(Node& node, const Move& target) {
    node.previous = {node.pose.position, node.turned_from.value_or(node.pose.rotation)};
    node.turned_from.reset();
    return target.rotation.value_or(node.pose.rotation);
}

// At the end of an open path a follower starts over. Its riders go with it, to one step short of where it is next.
void start_lap(Scene& scene, Node& node, const Motion& motion, const MotionSample& next, double seconds) {
    const Twist rate = twist(motion, seconds, scene.dt);
    const Quat rotation =
        turns_by_rule(node) ? rotation_from_vector(rate.spin * -scene.dt) * next.pose.rotation : node.pose.rotation;
    scene.teleport(node, {next.pose.position - rate.velocity * scene.dt, rotation});
    node.lap = next.lap;
}

void drive(Scene& scene, Node& node, const Motion& motion, const Move& target) {
    const double seconds = scene.seconds_between(motion.since, scene.tick + 1);
    const MotionSample next = sample(motion, seconds);
    if (next.lap != node.lap) start_lap(scene, node, motion, next, seconds);

    const Quat own_rotation = set_off(node, target);
    const Pose pose{next.pose.position, turns_by_rule(node) ? next.pose.rotation : own_rotation};
    node.progress = next.progress;
    Twist rate{motion.velocity, motion.spin};
    if (motion.routed()) {
        rate = twist_between(node.previous, pose, scene.dt);
    } else if (!turns_by_rule(node)) {
        rate.spin = turn_between(node.previous.rotation, pose.rotation) / scene.dt;
    }
    move_kinematic(scene, node, pose, rate);
}

void guide(Scene& scene, Node& node, const Move& target) {
    const Quat rotation = set_off(node, target);
    const Pose pose{target.position.value_or(node.pose.position), rotation};
    move_kinematic(scene, node, pose, twist_between(node.previous, pose, scene.dt));
}

}  // namespace

Node& add_ruled(Scene& scene, EntityId id, std::shared_ptr<const EntityDef> def, const Motion& motion, Tick tick) {
    // A script may move its platform at any time, and riders must hold on to it before that.
    const bool may_move = def->face_movement || (def->script && def->kind == Kind::platform);
    const Role role = motion.moves() || may_move ? Role::driven : Role::fixed;
    Node& node = scene.add(id, std::move(def), role, motion.start, motion);
    pose_by_rule(scene, node, tick);
    return node;
}

void pose_by_rule(Scene& scene, Node& node, Tick tick) {
    if (!node.motion) return;
    const double seconds = scene.seconds_between(node.motion->since, tick);
    const MotionSample now = sample(*node.motion, seconds);
    node.previous = now.pose;
    node.progress = now.progress;
    node.lap = now.lap;
    // At its first tick a motion has no past, so its first step stands in.
    move_kinematic(scene, node, now.pose, twist(*node.motion, seconds == 0 ? scene.dt : seconds, scene.dt));
}

void replace_motion(Scene& scene, Node& node, const Motion& motion) {
    scene.teleport(node, motion.start);
    scene.set_motion(node, motion);
    pose_by_rule(scene, node, motion.since);
}

void take_rule(Scene& scene, Node& node, const Motion& motion) {
    constexpr double same_place = 1e-3;
    scene.make_kinematic(node);
    Pose start = sample(motion, 0).pose;
    if (!turns_by_rule(node)) start.rotation = node.pose.rotation;
    if (distance(start.position, node.pose.position) > same_place) scene.teleport(node, start);
    scene.set_motion(node, motion);
    pose_by_rule(scene, node, motion.since);
    node.previous = start;
    scene.move(node, start);
}

void drive_platform(Scene& scene, Node& node, const Move& target) {
    node.motion ? drive(scene, node, *node.motion, target) : guide(scene, node, target);
}

}  // namespace helipad::sim
