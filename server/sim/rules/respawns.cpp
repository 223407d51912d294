#include "server/sim/rules/respawns.hpp"

#include <numeric>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/characters/character_movement.hpp"
#include "core/movement/characters/seats.hpp"
#include "core/movement/entities/kinematic.hpp"

namespace helipad::sim {
namespace {

bool is_displaced(const Pose& pose, const Pose& origin) {
    constexpr double metres = 1;
    constexpr double upright = 0.7;  // the cosine of its tilt
    return distance(pose.position, origin.position) > metres ||
           dot(pose.rotation * up_axis, origin.rotation * up_axis) < upright;
}

// Its occupants respawn with it, but there may be no room there for what stands on it.
void drop_standing_riders(EntityStore& store, const SimEntity& body) {
    for (SimEntity* rider : store.all(MoveType::character))
        if (rider->carrier == body.id && !rider->seat) rider->carrier = EntityId::none;
}

// The other bodies that joints hold to this entity, directly or through each other. A rope slips instead.
std::vector<SimEntity*> assembly_of(EntityStore& store, SimEntity& entity) {
    std::vector<SimEntity*> bodies{&entity};
    for (std::size_t next = 0; next < bodies.size() && entity.joint_count > 0; ++next) {
        const EntityId id = bodies[next]->id;
        for (const auto& [name, joint] : store.joints) {
            if (joint.type == JointType::rope || (joint.a != id && joint.b != id)) continue;
            SimEntity* const other = store.find(joint.a == id ? joint.b : joint.a);
            if (other != nullptr && other->dynamic && std::ranges::count(bodies, other) == 0) bodies.push_back(other);
        }
    }
    bodies.erase(bodies.begin());
    return bodies;
}

void teleport_alone(EntityStore& store, SimEntity& entity, const Pose& pose, Tick since) {
    if (entity.motion) {
        const Vec3 velocity = entity.motion->has_route() ? Vec3{} : entity.motion->velocity;
        replace_motion(store, entity, {since, pose, velocity, entity.motion->spin});
        return;
    }
    store.teleport(entity, pose);
    if (entity.character_state) {
        spawn_character(store, entity, pose.position, yaw_of(pose.rotation));
    } else if (entity.dynamic) {
        store.edit_body(entity) = {.lift = entity.dynamic->lift};
        set_body_velocity(store, entity, nullptr, {}, {});
    }
}

}  // namespace

void teleport_entity(EntityStore& store, SimEntity& entity, const Pose& pose, Tick since) {
    const Pose change = pose * inverse(entity.pose);
    for (SimEntity* body : assembly_of(store, entity)) teleport_alone(store, *body, change * body->pose, since);
    teleport_alone(store, entity, pose, since);
}

void Respawns::add(const SimEntity& entity, bool remove_when_lost) {
    // A follower cannot stray, and what starts outside has nowhere to return to.
    const bool can_stray = entity.motion ? !entity.motion->has_route() && entity.motion->velocity != Vec3{}
                                         : whole_of(entity) == EntityId::none;
    if (remove_when_lost || (can_stray && !is_outside(entity.pose.position)))
        points_.push_back({entity.id, entity.pose, remove_when_lost});
}

void Respawns::restore(const RespawnPoint& point) {
    if (!points_.empty() && points_.back().entity == point.entity) points_.pop_back();
    points_.push_back(point);
}

const RespawnPoint* Respawns::find(EntityId id) const {
    const auto point = std::ranges::lower_bound(points_, id, {}, &RespawnPoint::entity);
    return point != points_.end() && point->entity == id ? &*point : nullptr;
}

std::optional<Pose> Respawns::start_of(EntityId id) const {
    const RespawnPoint* const point = find(id);
    return point != nullptr ? std::optional(point->start) : std::nullopt;
}

void Respawns::mark_disturbed(EntityId id) {
    const auto point = std::ranges::lower_bound(points_, id, {}, &RespawnPoint::entity);
    if (point != points_.end() && point->entity == id) point->disturbed = true;
}

bool Respawns::is_outside(Vec3 position) const {
    return position.y < kill_height_ || !(length(position) <= world_radius_);
}

bool Respawns::is_overdue(WorldEntityStore& store, const SimEntity& body, RespawnPoint& point) {
    const bool occupied = is_occupied(body);
    if (!point.rest_pose && !point.disturbed && body.dynamic->resting) {
        const SimEntity* deck = store.find(body.carrier);
        point.rest_pose = deck != nullptr ? inverse(deck->pose) * body.pose : body.pose;
        point.deck = body.carrier;
    }
    // It was flown off before it had settled.
    if (occupied && body.carrier == EntityId::none && is_displaced(body.pose, point.start)) point.disturbed = true;
    if (!body.def->return_after) return false;

    const SimEntity* deck = store.find(point.deck);
    const Pose rest_pose = point.rest_pose.value_or(point.start);
    const bool away = !occupied && is_displaced(body.pose, deck != nullptr ? deck->pose * rest_pose : rest_pose);
    point.ticks_away = away ? point.ticks_away + 1 : 0;
    return away && point.ticks_away >= store.ticks_in(*body.def->return_after);
}

void Respawns::respawn(WorldEntityStore& store, SimEntity& entity, RespawnPoint& point) {
    const SimEntity* deck = store.find(point.deck);
    teleport_entity(store, entity, deck != nullptr && point.rest_pose ? deck->pose * *point.rest_pose : point.start,
                    store.tick + 1);
    if (deck != nullptr) {
        store.edit_body(entity).grace = store.carry_grace_ticks();
        set_body_velocity(store, entity, deck, {}, {});
    }
    point.ticks_away = 0;
    point.disturbed = false;
}

bool Respawns::check(WorldEntityStore& store, RespawnPoint& point, std::vector<EntityId>& lost) const {
    SimEntity* const entity = store.find(point.entity);
    if (entity == nullptr) {
        point.entity = EntityId::none;
        return false;
    }
    if (entity->seat || entity->move_type == MoveType::held) return true;
    const bool trapped = entity->dynamic ? entity->dynamic->overlap_state == OverlapState::trapped &&
                                               is_displaced(entity->pose, point.start)
                                         : entity->character_state && entity->character_state->trapped;
    if (trapped && entity->dynamic) drop_standing_riders(store, *entity);
    if (point.remove_when_lost && is_outside(entity->pose.position)) {
        lost.push_back(point.entity);
    } else if (trapped || is_outside(entity->pose.position) || (entity->dynamic && is_overdue(store, *entity, point))) {
        respawn(store, *entity, point);
    }
    return !entity->asleep || entity->def->return_after;
}

std::vector<EntityId> Respawns::update(WorldEntityStore& store) {
    const std::uint64_t version = store.add_remove_count + store.wake_count;
    const bool rescan = std::exchange(watched_version_, version) != version;
    if (rescan) {
        watched_.resize(points_.size());
        std::iota(watched_.begin(), watched_.end(), 0);
    }
    std::vector<EntityId> lost;
    std::size_t kept = 0;
    for (const std::uint32_t index : watched_)
        if (check(store, points_[index], lost)) watched_[kept++] = index;
    watched_.resize(kept);
    if (rescan && std::erase_if(points_, [](const RespawnPoint& point) { return point.entity == EntityId::none; }) > 0)
        watched_version_.reset();
    return lost;
}

void Respawns::hash(StateHasher& hasher) const {
    for (const RespawnPoint& point : points_)
        hasher(point.entity, point.start, point.rest_pose, point.deck, point.disturbed, point.ticks_away);
}

}  // namespace helipad::sim
