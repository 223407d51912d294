#include "core/client/replication/interpolation.hpp"

#include <algorithm>

#include "core/client/replication/from_wire.hpp"
#include "core/movement/entities/sim_entity.hpp"

namespace helipad::client {
namespace {

double seconds_into(const Motion& motion, double tick, double tick_rate) {
    return std::max(0.0, tick - static_cast<double>(motion.since)) / tick_rate;
}

// A resting entity sends no states, so it must have started to move in the last interval. If it has come further than
// that allows, a snapshot or two were lost.
double ticks_in_motion(const Placement& from, const Placement& to, double interval, double tick_rate) {
    constexpr double most_intervals = 3;
    const double speed = length(to.velocity);
    if (speed == 0 || from.carrier != to.carrier) return interval;
    return std::clamp(distance(from.pose.position, to.pose.position) / speed * tick_rate, interval,
                      most_intervals * interval);
}

// Where the velocity has changed abruptly, as at a landing or a jump, a straight line would cut the corner. The body
// then keeps its first velocity until the moment that brings it to `to` at its second.
Placement interpolate(const Placement& from, const Placement& to, double fraction, double seconds) {
    constexpr double least_change = 2;  // metres a second
    constexpr double max_seconds = 0.25;
    Placement result = blend(from, to, fraction);
    const Vec3 change = from.velocity - to.velocity;
    if (length(change) < least_change || seconds > max_seconds) return result;
    const Vec3 mean = (to.pose.position - from.pose.position) / seconds;
    const double corner = std::clamp(dot(mean - to.velocity, change) / dot(change, change), 0.0, 1.0);
    result.pose.position += change * (seconds * (std::min(fraction, corner) - fraction * corner));
    return result;
}

}  // namespace

std::optional<Placement> Sampler::to_world_frame(const Placement& local, int depth) {
    if (local.carrier == 0) return local;
    const std::optional<Placement> carrier = frame_at(local.carrier, depth + 1);
    return carrier ? std::optional(compose(*carrier, local)) : std::nullopt;
}

std::optional<Placement> Sampler::from_history(std::uint32_t id, int depth) {
    const protocol::StateHistory* history = world_.history(id);
    if (history == nullptr) return std::nullopt;
    const auto entries = history->entries();
    const auto* before = history->at_or_before(static_cast<Tick>(std::floor(time_.tick)));
    Placement from = placement_from((before != nullptr ? *before : entries.front()).state);
    if (before == nullptr || time_.interval == 0) return to_world_frame(from, depth);

    const double tick_rate = world_.tick_rate();
    auto start = static_cast<double>(before->tick);
    if (before == &entries.back()) {
        from.pose.position += from.velocity * std::min((time_.tick - start) / tick_rate, time_.max_extrapolation);
        return to_world_frame(from, depth);
    }
    const protocol::StateHistory::Entry& after = *std::next(before);
    const Placement to = placement_from(after.state);
    const auto end = static_cast<double>(after.tick);
    if (from.velocity == Vec3{}) start = std::max(start, end - ticks_in_motion(from, to, time_.interval, tick_rate));
    const double fraction = to.teleports == from.teleports ? std::max(0.0, (time_.tick - start) / (end - start)) : 0;
    const double seconds = (end - start) / tick_rate;
    if (from.carrier == to.carrier) return to_world_frame(interpolate(from, to, fraction, seconds), depth);

    // Two chains are followed from here. They count as longer, or carriers in a cycle would double the work 16 times.
    depth += max_carrier_depth / 4;
    const auto first = Sampler(world_, {fraction > 0 ? start : time_.tick, time_.interval}).to_world_frame(from, depth);
    const auto second = Sampler(world_, {end, time_.interval}).to_world_frame(to, depth);
    if (first && second) return interpolate(*first, *second, fraction, seconds);
    return first ? first : second;
}

std::optional<Placement> Sampler::at(std::uint32_t id, int depth) {
    const RemoteEntity* entity = world_.find(id);
    if (entity == nullptr || depth > max_carrier_depth) return std::nullopt;
    const std::optional<Motion>& motion = entity->motion;
    if (entity->description->has_parent()) {
        const auto parent = frame_at(entity->description->parent(), depth + 1);
        if (!parent || !motion) return std::nullopt;
        return compose(*parent, {.pose = motion->start, .teleports = parent->teleports});
    }
    if (!entity->description->streamed())
        return motion ? std::optional(placement_by_rule(*entity, time_.tick, world_.tick_rate())) : std::nullopt;
    std::optional<Placement> streamed = from_history(id, depth);
    if (streamed && motion && motion->follow)
        streamed->progress = progress_at(*motion->follow, seconds_into(*motion, time_.tick, world_.tick_rate()));
    return streamed;
}

std::optional<Placement> Sampler::frame_at(std::uint32_t id, int depth) {
    CachedFrame& cached = frames_[id % frames_.size()];
    if (cached.id != id || !cached.placement) cached = {id, at(id, depth)};
    return cached.placement;
}

std::optional<Placement> placement_at(const ReplicatedWorld& world, std::uint32_t id, SampleTime time) {
    return Sampler(world, time).at(id);
}

Pose pose_by_rule(const Motion& motion, double tick, double tick_rate) {
    return sample(motion, seconds_into(motion, tick, tick_rate)).pose;
}

Placement placement_by_rule(const RemoteEntity& entity, double tick, double tick_rate,
                            const std::optional<Placement>& before, double ticks_ago) {
    constexpr double shortest_step = 0.001;  // seconds
    constexpr double longest_step = 0.06;
    const Motion& motion = *entity.motion;
    if (!motion.follow && !motion.moves()) return {.pose = motion.start, .teleports = entity.revision};
    const double seconds = seconds_into(motion, tick, tick_rate);
    const MotionSample where = sample(motion, seconds);
    const std::uint32_t teleports = entity.revision + static_cast<std::uint32_t>(where.lap);
    const double step = ticks_ago / tick_rate;
    const bool follows_on =
        motion.follow && before && before->teleports == teleports && step >= shortest_step && step <= longest_step;
    const Velocities rate = follows_on ? sim::velocities_between(before->pose, where.pose, step)
                                       : velocities_at(motion, seconds, 1 / tick_rate);
    return {.pose = where.pose,
            .velocity = rate.velocity,
            .spin = rate.spin,
            .progress = where.progress,
            .teleports = teleports};
}

Placement compose(const Placement& frame, Placement local) {
    local.pose = frame.pose * local.pose;
    local.velocity = frame.velocity + cross(frame.spin, local.pose.position - frame.pose.position) +
                     frame.pose.rotation * local.velocity;
    local.spin = frame.spin;
    return local;
}

Placement blend(Placement from, const Placement& to, double fraction) {
    from.pose.position = lerp(from.pose.position, to.pose.position, fraction);
    if (from.pose.rotation != to.pose.rotation)
        from.pose.rotation = slerp(from.pose.rotation, to.pose.rotation, fraction);
    from.velocity = lerp(from.velocity, to.velocity, fraction);
    return from;
}

CoreSceneEntity make_scene_entity(const RemoteEntity& entity, const Placement& placement) {
    return {placement, entity.description->id(), entity.description, entity.shape};
}

CoreScene scene_at(const ReplicatedWorld& world, SampleTime time) {
    CoreScene scene{.tick = time.tick, .view_tick = time.tick};
    scene.entities.reserve(world.in_view().size());
    Sampler sampler(world, time);
    for (const auto& [id, entity] : world.in_view()) {
        if (const auto placement = sampler.at(id)) scene.entities.push_back(make_scene_entity(entity, *placement));
    }
    return scene;
}

}  // namespace helipad::client
