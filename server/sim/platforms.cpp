#include "server/sim/platforms.hpp"

namespace helipad::sim {
namespace {

void set_twist(Node& node, const Twist& twist) {
    node.velocity = node.own_velocity = twist.velocity;
    node.spin = twist.spin;
}

// At the end of an open path a follower starts over. Its riders go with it, to one step short of where it is next.
void start_lap(Scene& scene, Node& node, const Motion& motion, const MotionSample& next, double seconds) {
    const Twist rate = twist(motion, seconds, scene.dt);
    const Quat rotation =
        node.def->face_movement ? node.pose.rotation : rotation_from_vector(rate.spin * -scene.dt) * next.pose.rotation;
    scene.teleport(node, {next.pose.position - rate.velocity * scene.dt, rotation});
    node.lap = next.lap;
}

void drive(Scene& scene, Node& node, const Motion& motion) {
    const double seconds = scene.seconds_between(motion.since, scene.tick + 1);
    const MotionSample next = sample(motion, seconds);
    if (next.lap != node.lap) start_lap(scene, node, motion, next, seconds);

    const bool faces = node.def->face_movement.has_value();
    node.previous = {node.pose.position, node.turned_from.value_or(node.pose.rotation)};
    node.turned_from.reset();
    node.pose = {next.pose.position, faces ? node.pose.rotation : next.pose.rotation};
    node.progress = next.progress;
    set_twist(node, {motion.follow ? (node.pose.position - node.previous.position) / scene.dt : motion.velocity,
                     motion.follow || faces ? node.turn() / scene.dt : motion.spin});
    scene.moved(node);
}

}  // namespace

Node& add_ruled(Scene& scene, EntityId id, std::shared_ptr<const EntityDef> def, const Motion& motion, Tick tick) {
    const Role role = motion.moves() || def->face_movement ? Role::driven : Role::fixed;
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

void drive_platforms(Scene& scene) {
    for (Node* node : scene.all(Role::driven))
        if (node->motion) drive(scene, *node, *node->motion);
}

}  // namespace helipad::sim
