#include "server/sim/platforms.hpp"

namespace helipad::sim {
namespace {

void set_twist(Node& node, const Twist& twist) {
    node.velocity = node.own_velocity = twist.velocity;
    node.spin = twist.spin;
}

bool turns_by_rule(const Node& node) {
    return !node.def->face_movement && !node.guided;
}

// Notes where the node comes from, and returns the rotation that it keeps or was given.
Quat set_off(Node& node) {
    node.previous = {node.pose.position, node.turned_from.value_or(node.pose.rotation)};
    node.turned_from.reset();
    return node.move ? node.move->rotation.value_or(node.pose.rotation) : node.pose.rotation;
}

// At the end of an open path a follower starts over. Its riders go with it, to one step short of where it is next.
void start_lap(Scene& scene, Node& node, const Motion& motion, const MotionSample& next, double seconds) {
    const Twist rate = twist(motion, seconds, scene.dt);
    const Quat rotation =
        turns_by_rule(node) ? rotation_from_vector(rate.spin * -scene.dt) * next.pose.rotation : node.pose.rotation;
    scene.teleport(node, {next.pose.position - rate.velocity * scene.dt, rotation});
    node.lap = next.lap;
}

void drive(Scene& scene, Node& node, const Motion& motion) {
    const double seconds = scene.seconds_between(motion.since, scene.tick + 1);
    const MotionSample next = sample(motion, seconds);
    if (next.lap != node.lap) start_lap(scene, node, motion, next, seconds);

    const Quat own_rotation = set_off(node);
    node.pose = {next.pose.position, turns_by_rule(node) ? next.pose.rotation : own_rotation};
    node.progress = next.progress;
    set_twist(node, {motion.routed() ? (node.pose.position - node.previous.position) / scene.dt : motion.velocity,
                     motion.routed() || !turns_by_rule(node) ? node.turn() / scene.dt : motion.spin});
    scene.moved(node);
}

void guide(Scene& scene, Node& node) {
    const Quat rotation = set_off(node);
    node.pose = {node.move ? node.move->position.value_or(node.pose.position) : node.pose.position, rotation};
    set_twist(node, {(node.pose.position - node.previous.position) / scene.dt, node.turn() / scene.dt});
    scene.moved(node);
}

}  // namespace

Node& add_ruled(Scene& scene, EntityId id, std::shared_ptr<const EntityDef> def, const Motion& motion, Tick tick) {
    // A script may move its platform at any time, and riders must hold on to it before that.
    const bool may_move = def->face_movement || (def->script && def->kind == Kind::platform);
    const Role role = motion.moves() || may_move ? Role::driven : Role::fixed;
    Node& node = scene.add(id, std::move(def), role, motion.start);
    node.motion = motion;
    pose_by_rule(scene, node, tick);
    return node;
}

void pose_by_rule(Scene& scene, Node& node, Tick tick) {
    if (!node.motion) return;
    const double seconds = scene.seconds_between(node.motion->since, tick);
    const MotionSample now = sample(*node.motion, seconds);
    node.pose = node.previous = now.pose;
    node.progress = now.progress;
    node.lap = now.lap;
    // At its first tick a motion has no past, so its first step stands in.
    set_twist(node, twist(*node.motion, seconds == 0 ? scene.dt : seconds, scene.dt));
    scene.moved(node);
}

void replace_motion(Scene& scene, Node& node, const Motion& motion) {
    scene.teleport(node, motion.start);
    node.motion = motion;
    ++node.revision;
    pose_by_rule(scene, node, motion.since);
}

void take_rule(Scene& scene, Node& node, const Motion& motion) {
    constexpr double same_place = 1e-3;
    if (node.role != Role::driven) scene.set_role(node, Role::driven);
    Pose start = sample(motion, 0).pose;
    if (!turns_by_rule(node)) start.rotation = node.pose.rotation;
    if (distance(start.position, node.pose.position) > same_place) scene.teleport(node, start);
    node.motion = motion;
    ++node.revision;
    pose_by_rule(scene, node, motion.since);
    node.pose = node.previous = start;
    scene.moved(node);
}

void start_guiding(Scene& scene, Node& node) {
    scene.stop_roving(node);
    if (node.role != Role::driven) scene.set_role(node, Role::driven);
    const auto& [position, rotation] = *node.move;
    if (position) node.take_off_rule();
    if (!std::exchange(node.guided, true)) ++node.revision;
    if (position && is_leap(scene, node, *position))
        scene.teleport(node, {*position, rotation.value_or(node.pose.rotation)});
}

void drive_platforms(Scene& scene) {
    for (Node* node : prefetched(scene.all(Role::driven))) {
        node->motion ? drive(scene, *node, *node->motion) : guide(scene, *node);
        node->move.reset();
    }
}

}  // namespace helipad::sim
