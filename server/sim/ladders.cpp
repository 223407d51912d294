#include "server/sim/ladders.hpp"

namespace helipad::sim {
namespace {

constexpr double arms_reach = 0.05;
constexpr double at_the_top = 1e-3;

// `capsule` is where the character is, and `travel_share` how much of their travel the ladders have still to go.
std::optional<Hold> highest_hold(const Mover& mover, const Capsule& capsule, double travel_share) {
    std::optional<Hold> highest;
    for (const Obstacle& ladder : mover.obstacles()) {
        if (!ladder.climbable) continue;
        const Pose pose{ladder.pose.position - ladder.travel * travel_share, ladder.pose.rotation};
        const Hold hold{&ladder, gap_between(capsule, *ladder.shape, pose), bounds_of(*ladder.shape, pose).max.y};
        if (hold.gap.distance <= arms_reach && (!highest || hold.top > highest->top)) highest = hold;
    }
    return highest;
}

// Whether the ladder is beside the character, and not under its round foot.
bool is_beside(const Hold& hold, const Capsule& capsule) {
    return hold.top > capsule.feet.y + capsule.radius ||
           (hold.gap.distance < -max_overlap && hold.top > capsule.feet.y + at_the_top);
}

}  // namespace

void make_ladder_tops_solid(const Mover& mover) {
    const auto hold = highest_hold(mover, mover.capsule(), 1);
    if (hold && is_beside(*hold, mover.capsule())) return;
    for (Obstacle& ladder : mover.obstacles()) {
        if (!ladder.climbable || ladder.solid) continue;
        const double top = bounds_of(*ladder.shape, ladder.pose).max.y - ladder.travel.y;
        if (top <= mover.feet().y + mover.capsule().radius) ladder.solid = ladder.top_only = true;
    }
}

std::optional<Hold> take_hold(const Mover& mover, double forward, Vec3 heading) {
    constexpr double least_steer = 0.05;
    constexpr double heading_away = 0.5;
    if (std::abs(forward) < least_steer) return std::nullopt;
    const auto hold = highest_hold(mover, mover.capsule(), 0);
    if (!hold) return std::nullopt;
    if (forward < 0) return hold->ladder->top_only ? hold : std::nullopt;
    // From within a ladder, no way leads away from it.
    const bool outside = hold->gap.distance > -mover.capsule().radius;
    const bool leaving = outside && dot(heading, hold->gap.normal) > heading_away;
    return is_beside(*hold, mover.capsule()) && !leaving ? hold : std::nullopt;
}

std::optional<Hold> keep_hold(const Mover& mover) {
    // Square at the foot, so that the hold lasts until the feet are level with the top.
    Capsule reach = mover.capsule();
    reach.feet.y -= reach.radius;
    reach.height += reach.radius;
    return highest_hold(mover, reach, 0);
}

bool climb(Mover& mover, const Hold& hold, double rise) {
    for (Obstacle& ladder : mover.obstacles())
        if (ladder.top_only) ladder.solid = ladder.top_only = false;
    if (rise < 0 && mover.settle(-rise)) return false;
    if (rise == 0) return true;

    // Drawn in to the rungs, it follows a leaning ladder and ends above the edge that it steps onto.
    const Vec3 inwards = Vec3{hold.gap.normal.x, 0, hold.gap.normal.z} * -std::max(hold.gap.distance, 0.0);
    mover.slide(inwards + up_axis * std::min(rise, hold.top - mover.feet().y));
    return rise < 0 || mover.feet().y < hold.top - at_the_top;
}

}  // namespace helipad::sim
