#include "core/client/timeline/mob_follower.hpp"

#include <cmath>

#include "core/client/replication/interpolation.hpp"

namespace helipad::client {
namespace {

constexpr double span_seconds = 0.05;

// As good as slerp for a small turn, and much quicker.
Quat nlerp(Quat from, Quat to, double fraction) {
    const double rest = 1 - fraction;
    const double share = std::copysign(fraction, from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w);
    const Vec3 axis = Vec3{from.x, from.y, from.z} * rest + Vec3{to.x, to.y, to.z} * share;
    const double w = from.w * rest + to.w * share;
    const double scale = 1 / std::sqrt(dot(axis, axis) + w * w);
    return {axis.x * scale, axis.y * scale, axis.z * scale, w * scale};
}

}  // namespace

std::optional<Placement> MobFollower::at(const RemoteEntity& mob, double tick, double tick_rate) {
    const double span = span_seconds * tick_rate;
    if (revision_ != mob.revision || tick < start_ || tick >= start_ + span) start_span(mob, tick, tick_rate);
    if (!is_straight_) return std::nullopt;
    const double fraction = (tick - start_) / span;
    Placement placement = to_;
    placement.pose = {lerp(from_.pose.position, to_.pose.position, fraction),
                      nlerp(from_.pose.rotation, to_.pose.rotation, fraction)};
    placement.progress = *from_.progress + (*to_.progress - *from_.progress) * fraction;
    return placement;
}

void MobFollower::start_span(const RemoteEntity& mob, double tick, double tick_rate) {
    constexpr double max_deviation = 0.02;  // metres, and radians
    constexpr double max_turn = 0.5;
    const double span = span_seconds * tick_rate;
    if (revision_ == mob.revision && tick >= start_ && tick < start_ + 2 * span) {
        start_ += span;
        from_ = to_;
    } else {
        // Staggered, so that not all mobs are sampled in the same frame.
        start_ = tick - span * (mob.description->id() % 8) / 8;
        from_ = placement_by_rule(mob, start_, tick_rate);
        revision_ = mob.revision;
    }
    to_ = placement_by_rule(mob, start_ + span, tick_rate, from_, span);
    // A corner within the span would have changed its mean velocities from those of the span before.
    const double most_progress = 2 * std::abs(mob.motion->follow->speed) * span_seconds;
    is_straight_ = to_.teleports == from_.teleports && std::abs(*to_.progress - *from_.progress) <= most_progress &&
                   distance(to_.velocity, from_.velocity) * span_seconds < max_deviation &&
                   distance(to_.spin, from_.spin) * span_seconds < max_deviation &&
                   length(to_.spin) * span_seconds < max_turn;
}

}  // namespace helipad::client
