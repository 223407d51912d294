#include "core/client/replication/interpolation.hpp"

#include <algorithm>

#include "core/client/replication/from_wire.hpp"

namespace helipad::client {
namespace {

constexpr double max_extrapolation_seconds = 0.25;

Placement placement_from_motion(const RemoteEntity& entity, const Motion& motion, double tick, double tick_rate) {
    if (!motion.moves() && !motion.follow) return {.pose = motion.start, .teleports = entity.revision};
    const double seconds = std::max(0.0, tick - static_cast<double>(motion.since)) / tick_rate;
    const MotionSample where = sample(motion, seconds);
    const Velocities rate = velocities_at(motion, seconds, 1 / tick_rate);
    return {.pose = where.pose,
            .velocity = rate.velocity,
            .spin = rate.spin,
            .progress = where.progress,
            .teleports = entity.revision + static_cast<std::uint32_t>(where.lap)};
}

std::optional<Placement> to_world_frame(const ReplicatedWorld& world, const Placement& local, SampleTime time,
                                        int depth) {
    if (local.carrier == 0) return local;
    const std::optional<Placement> carrier = placement_at(world, local.carrier, time, depth + 1);
    return carrier ? std::optional(compose(*carrier, local)) : std::nullopt;
}

std::optional<Placement> placement_from_history(const ReplicatedWorld& world, std::uint32_t id, SampleTime time,
                                                int depth) {
    const protocol::StateHistory* history = world.history(id);
    if (history == nullptr) return std::nullopt;
    const auto entries = history->entries();
    const auto* before = history->at_or_before(static_cast<Tick>(std::floor(time.tick)));
    Placement from = placement_from((before != nullptr ? *before : entries.front()).state);
    if (before == nullptr || time.interval == 0) return to_world_frame(world, from, time, depth);

    auto start = static_cast<double>(before->tick);
    if (before == &entries.back()) {
        from.pose.position +=
            from.velocity * std::min((time.tick - start) / world.tick_rate(), max_extrapolation_seconds);
        return to_world_frame(world, from, time, depth);
    }
    const protocol::StateHistory::Entry& after = *std::next(before);
    const Placement to = placement_from(after.state);
    const auto end = static_cast<double>(after.tick);
    // A resting entity sends no states, so it must have started to move in the last interval.
    if (from.velocity == Vec3{}) start = std::max(start, end - time.interval);
    const double fraction = to.teleports == from.teleports ? std::max(0.0, (time.tick - start) / (end - start)) : 0;
    if (from.carrier == to.carrier) return to_world_frame(world, blend(from, to, fraction), time, depth);

    const auto first = to_world_frame(world, from, {fraction > 0 ? start : time.tick, time.interval}, depth);
    const auto second = to_world_frame(world, to, {end, time.interval}, depth);
    if (first && second) return blend(*first, *second, fraction);
    return first ? first : second;
}

}  // namespace

std::optional<Placement> placement_at(const ReplicatedWorld& world, std::uint32_t id, SampleTime time, int depth) {
    const RemoteEntity* entity = world.find(id);
    if (entity == nullptr || depth > max_carrier_depth) return std::nullopt;
    std::optional<Placement> from_motion;
    if (entity->motion) from_motion = placement_from_motion(*entity, *entity->motion, time.tick, world.tick_rate());

    if (entity->description->has_parent()) {
        const auto parent = placement_at(world, entity->description->parent(), time, depth + 1);
        if (!parent || !from_motion) return std::nullopt;
        from_motion->teleports = parent->teleports;
        return compose(*parent, *from_motion);
    }
    if (!entity->description->streamed()) return from_motion;
    std::optional<Placement> streamed = placement_from_history(world, id, time, depth);
    if (streamed && from_motion) streamed->progress = from_motion->progress;
    return streamed;
}

Placement compose(const Placement& frame, Placement local) {
    local.pose = frame.pose * local.pose;
    local.velocity = frame.velocity + cross(frame.spin, local.pose.position - frame.pose.position) +
                     frame.pose.rotation * local.velocity;
    local.spin = frame.spin;
    return local;
}

Placement blend(Placement from, const Placement& to, double fraction) {
    from.pose = {lerp(from.pose.position, to.pose.position, fraction),
                 slerp(from.pose.rotation, to.pose.rotation, fraction)};
    from.velocity = lerp(from.velocity, to.velocity, fraction);
    return from;
}

CoreSceneEntity make_scene_entity(const RemoteEntity& entity, const Placement& placement) {
    return {placement, entity.description->id(), entity.description, entity.shape};
}

CoreScene scene_at(const ReplicatedWorld& world, SampleTime time) {
    CoreScene scene{.tick = time.tick, .view_tick = time.tick};
    for (const auto& [id, entity] : world.in_view()) {
        if (const auto placement = placement_at(world, id, time))
            scene.entities.push_back(make_scene_entity(entity, *placement));
    }
    return scene;
}

}  // namespace helipad::client
