#include "core/movement/entities/kinematic.hpp"

namespace helipad::sim {
namespace {

void apply_kinematic_pose(EntityStore& store, SimEntity& entity, const Pose& pose, const Velocities& velocities) {
    entity.own_velocity = velocities.velocity;
    store.move(entity, pose, velocities);
}

bool motion_sets_rotation(const SimEntity& entity) {
    return !entity.def->face_movement && !entity.script_driven;
}

// Notes where the entity comes from, and returns the rotation that it keeps or was given.
Quat begin_move(SimEntity& entity, const PendingMove& target) {
    entity.previous_pose = {entity.pose.position, entity.rotation_before_turn.value_or(entity.pose.rotation)};
    entity.rotation_before_turn.reset();
    return target.rotation.value_or(entity.pose.rotation);
}

// At the end of an open path a follower starts over. Its riders go with it, to one step short of where it is next.
void start_lap(EntityStore& store, SimEntity& entity, const Motion& motion, const MotionSample& next, double seconds) {
    const Velocities rate = velocities_at(motion, seconds, store.dt);
    const Quat rotation = motion_sets_rotation(entity)
                              ? rotation_from_vector(rate.spin * -store.dt) * next.pose.rotation
                              : entity.pose.rotation;
    store.teleport(entity, {next.pose.position - rate.velocity * store.dt, rotation});
    entity.lap = next.lap;
}

void advance_motion(EntityStore& store, SimEntity& entity, const Motion& motion, const PendingMove& target) {
    const double seconds = store.seconds_between(motion.since, store.tick + 1);
    const MotionSample next = sample(motion, seconds);
    if (next.lap != entity.lap) start_lap(store, entity, motion, next, seconds);

    const Quat own_rotation = begin_move(entity, target);
    const Pose pose{next.pose.position, motion_sets_rotation(entity) ? next.pose.rotation : own_rotation};
    entity.progress = next.progress;
    Velocities rate{motion.velocity, motion.spin};
    if (motion.has_route()) {
        rate = velocities_between(entity.previous_pose, pose, store.dt);
    } else if (!motion_sets_rotation(entity)) {
        rate.spin = turn_between(entity.previous_pose.rotation, pose.rotation) / store.dt;
    }
    apply_kinematic_pose(store, entity, pose, rate);
}

void advance_script_move(EntityStore& store, SimEntity& entity, const PendingMove& target) {
    const Quat rotation = begin_move(entity, target);
    const Pose pose{target.position.value_or(entity.pose.position), rotation};
    apply_kinematic_pose(store, entity, pose, velocities_between(entity.previous_pose, pose, store.dt));
}

}  // namespace

SimEntity& add_with_motion(EntityStore& store, EntityId id, std::shared_ptr<const EntityDef> def, const Motion& motion,
                           Tick tick) {
    // A script may move its platform at any time, and riders must hold on to it before that.
    const bool may_move = def->face_movement || (def->script && def->kind == EntityKind::platform);
    const MoveType move_type = motion.moves() || may_move ? MoveType::kinematic : MoveType::fixed;
    SimEntity& entity = store.add(id, std::move(def), move_type, motion.start, motion);
    pose_from_motion(store, entity, tick);
    return entity;
}

void pose_from_motion(EntityStore& store, SimEntity& entity, Tick tick) {
    if (!entity.motion) return;
    const double seconds = store.seconds_between(entity.motion->since, tick);
    const MotionSample now = sample(*entity.motion, seconds);
    entity.previous_pose = now.pose;
    entity.progress = now.progress;
    entity.lap = now.lap;
    // At its first tick a motion has no past, so its first step stands in.
    apply_kinematic_pose(store, entity, now.pose,
                         velocities_at(*entity.motion, seconds == 0 ? store.dt : seconds, store.dt));
}

void replace_motion(EntityStore& store, SimEntity& entity, const Motion& motion) {
    store.teleport(entity, motion.start);
    store.set_motion(entity, motion);
    pose_from_motion(store, entity, motion.since);
}

void assign_motion(EntityStore& store, SimEntity& entity, const Motion& motion) {
    constexpr double same_place = 1e-3;
    store.make_kinematic(entity);
    Pose start = sample(motion, 0).pose;
    if (!motion_sets_rotation(entity)) start.rotation = entity.pose.rotation;
    if (distance(start.position, entity.pose.position) > same_place) store.teleport(entity, start);
    store.set_motion(entity, motion);
    pose_from_motion(store, entity, motion.since);
    entity.previous_pose = start;
    store.move(entity, start);
}

void move_kinematic_entity(EntityStore& store, SimEntity& entity, const PendingMove& target) {
    entity.motion ? advance_motion(store, entity, *entity.motion, target) : advance_script_move(store, entity, target);
}

}  // namespace helipad::sim
