#include "client_sample/library/interpolation.hpp"

#include <algorithm>

#include "client_sample/library/from_wire.hpp"

namespace helipad::client {
namespace {

constexpr double longest_coast_seconds = 0.25;

Placement by_rule(const Known& known, const Motion& motion, double tick, double tick_rate) {
    if (!motion.moves() && !motion.follow) return {.pose = motion.start, .teleports = known.revision};
    const double seconds = std::max(0.0, tick - static_cast<double>(motion.since)) / tick_rate;
    const MotionSample where = sample(motion, seconds);
    const Twist rate = twist(motion, seconds, 1 / tick_rate);
    return {.pose = where.pose,
            .velocity = rate.velocity,
            .spin = rate.spin,
            .progress = where.progress,
            .teleports = known.revision + static_cast<std::uint32_t>(where.lap)};
}

std::optional<Placement> in_world(const Mirror& mirror, const Placement& local, Moment moment, int depth) {
    if (local.carrier == 0) return local;
    const std::optional<Placement> carrier = placement_at(mirror, local.carrier, moment, depth + 1);
    return carrier ? std::optional(compose(*carrier, local)) : std::nullopt;
}

std::optional<Placement> by_states(const Mirror& mirror, std::uint32_t id, Moment moment, int depth) {
    const protocol::StateHistory* history = mirror.history(id);
    if (history == nullptr) return std::nullopt;
    const auto entries = history->entries();
    const auto* before = history->as_of(static_cast<Tick>(std::floor(moment.tick)));
    Placement from = placement_from((before != nullptr ? *before : entries.front()).state);
    if (before == nullptr || moment.interval == 0) return in_world(mirror, from, moment, depth);

    auto start = static_cast<double>(before->tick);
    if (before == &entries.back()) {
        from.pose.position +=
            from.velocity * std::min((moment.tick - start) / mirror.tick_rate(), longest_coast_seconds);
        return in_world(mirror, from, moment, depth);
    }
    const protocol::StateHistory::Entry& after = *std::next(before);
    const Placement to = placement_from(after.state);
    const auto end = static_cast<double>(after.tick);
    // Nothing is sent of what rests, so it set off only in the last interval.
    if (from.velocity == Vec3{}) start = std::max(start, end - moment.interval);
    const double fraction = to.teleports == from.teleports ? std::max(0.0, (moment.tick - start) / (end - start)) : 0;
    if (from.carrier == to.carrier) return in_world(mirror, blend(from, to, fraction), moment, depth);

    const auto first = in_world(mirror, from, {fraction > 0 ? start : moment.tick, moment.interval}, depth);
    const auto second = in_world(mirror, to, {end, moment.interval}, depth);
    if (first && second) return blend(*first, *second, fraction);
    return first ? first : second;
}

}  // namespace

std::optional<Placement> placement_at(const Mirror& mirror, std::uint32_t id, Moment moment, int depth) {
    const Known* known = mirror.find(id);
    if (known == nullptr || depth > tallest_stack) return std::nullopt;
    std::optional<Placement> ruled;
    if (known->motion) ruled = by_rule(*known, *known->motion, moment.tick, mirror.tick_rate());

    if (known->description->has_parent()) {
        const auto parent = placement_at(mirror, known->description->parent(), moment, depth + 1);
        if (!parent || !ruled) return std::nullopt;
        ruled->teleports = parent->teleports;
        return compose(*parent, *ruled);
    }
    if (!known->description->streamed()) return ruled;
    std::optional<Placement> streamed = by_states(mirror, id, moment, depth);
    if (streamed && ruled) streamed->progress = ruled->progress;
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

SceneEntity scene_entity(const Known& known, const Placement& placement) {
    return {placement, known.description->id(), known.description, known.shape};
}

Scene scene_at(const Mirror& mirror, Moment moment) {
    Scene scene{.tick = moment.tick};
    for (const auto& [id, known] : mirror.in_view()) {
        if (const auto placement = placement_at(mirror, id, moment))
            scene.entities.push_back(scene_entity(known, *placement));
    }
    return scene;
}

}  // namespace helipad::client
