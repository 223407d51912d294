#include "core/movement/characters/ladders.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"

namespace helipad::sim {
namespace {

constexpr double ladder_reach = 0.05;
constexpr double top_tolerance = 1e-3;

// `capsule` is where the character is, and `travel_share` how much of their travel the ladders have still to go.
std::optional<LadderGrip> highest_grip(const CapsuleSweeper& sweeper, const Capsule& capsule, double travel_share) {
    std::optional<LadderGrip> highest;
    for (const Obstacle& ladder : sweeper.obstacles()) {
        if (!ladder.climbable) continue;
        Obstacle earlier = ladder;
        earlier.pose.position -= ladder.travel * travel_share;
        const Gap gap = gap_between(capsule, earlier);
        if (gap.distance > ladder_reach) continue;
        const LadderGrip grip{&ladder, gap, bounds_of(*ladder.shape, earlier.pose).max.y};
        const bool nearer_facet = highest && ladder.facet != nullptr && highest->ladder->shape == ladder.shape &&
                                  gap.distance < highest->gap.distance;
        if (!highest || grip.top > highest->top || nearer_facet) highest = grip;
    }
    return highest;
}

// Whether the ladder is beside the character, and not under its round foot.
bool is_beside(const LadderGrip& grip, const Capsule& capsule) {
    return grip.top > capsule.feet.y + capsule.radius ||
           (grip.gap.distance < -max_overlap && grip.top > capsule.feet.y + top_tolerance);
}

// How much further out a character on the top edge of a solid ladder must go before it can go down.
Vec3 offset_over_edge(const CapsuleSweeper& sweeper, const LadderGrip& grip) {
    if (!grip.ladder->solid || is_beside(grip, sweeper.capsule())) return {};
    const Gap gap = sweeper.gap_to(*grip.ladder);
    const double radius = sweeper.capsule().radius;
    const double missing = radius - (gap.distance + radius) * length(horizontal(gap.normal));
    return missing > 0 ? normalized(horizontal(gap.normal)) * (missing + top_tolerance) : Vec3{};
}

// From beside a ladder that can be entered to within it, where a hole in the floor above would be.
Vec3 offset_into_ladder(const Obstacle& ladder, const Capsule& capsule) {
    const Bounds inside = expanded(bounds_of(*ladder.shape, {}), -capsule.radius - top_tolerance);
    const Vec3 here = inverse(ladder.pose) * capsule.feet;
    const auto within = [&](double Vec3::* axis) {
        const double middle = (inside.min.*axis + inside.max.*axis) / 2;
        return std::clamp(here.*axis, std::min(inside.min.*axis, middle), std::max(inside.max.*axis, middle));
    };
    return horizontal(ladder.pose.rotation * (Vec3{within(&Vec3::x), here.y, within(&Vec3::z)} - here));
}

// Whether a ladder within reach goes on below the feet.
bool leads_down(const CapsuleSweeper& sweeper) {
    Capsule reach = sweeper.capsule();
    reach.feet.y -= reach.radius;
    return std::ranges::any_of(sweeper.obstacles(), [&](const Obstacle& ladder) {
        return ladder.climbable && gap_between(reach, ladder).distance <= ladder_reach &&
               bounds_of(*ladder.shape, ladder.pose).min.y < sweeper.feet().y - ladder_reach;
    });
}

}  // namespace

void make_ladder_tops_solid(const CapsuleSweeper& sweeper) {
    const auto grip = highest_grip(sweeper, sweeper.capsule(), 1);
    if (grip && is_beside(*grip, sweeper.capsule())) return;
    for (Obstacle& ladder : sweeper.obstacles()) {
        if (!ladder.climbable || ladder.solid) continue;
        const double top = bounds_of(*ladder.shape, ladder.pose).max.y - ladder.travel.y;
        if (top <= sweeper.feet().y + sweeper.capsule().radius) ladder.solid = ladder.top_only = true;
    }
}

std::optional<LadderGrip> grab_ladder(const CapsuleSweeper& sweeper, double forward, Vec3 heading) {
    constexpr double least_steer = 0.05;
    constexpr double heading_away = 0.5;
    if (std::abs(forward) < least_steer) return std::nullopt;
    const auto grip = highest_grip(sweeper, sweeper.capsule(), 0);
    if (!grip) return std::nullopt;
    if (forward < 0) {
        const bool backs_over_edge = dot(heading, normalized(offset_over_edge(sweeper, *grip))) > heading_away;
        return grip->ladder->top_only || backs_over_edge ? grip : std::nullopt;
    }
    // From within a ladder, no way leads away from it.
    const bool outside = grip->gap.distance > -sweeper.capsule().radius;
    const bool leaving = outside && dot(heading, grip->gap.normal) > heading_away;
    return is_beside(*grip, sweeper.capsule()) && !leaving ? grip : std::nullopt;
}

std::optional<LadderGrip> grab_ladder_from_side(const CapsuleSweeper& sweeper, double up, bool grounded) {
    if (up == 0) return std::nullopt;
    const auto grip = highest_grip(sweeper, sweeper.capsule(), 0);
    if (!grip) return std::nullopt;
    return (up > 0 ? is_beside(*grip, sweeper.capsule()) : grounded && leads_down(sweeper)) ? grip : std::nullopt;
}

bool align_with_ladder(CapsuleSweeper& sweeper, const LadderGrip& grip, double rise) {
    const Obstacle& ladder = *grip.ladder;
    if (ladder.solid && !ladder.top_only) return false;
    const Vec3 start = sweeper.feet();
    sweeper.slide(clamp_length(offset_into_ladder(ladder, sweeper.capsule()), std::abs(rise)));
    return rise < 0 && ladder.top_only && distance(sweeper.feet(), start) > top_tolerance;
}

std::optional<LadderGrip> current_ladder_grip(const CapsuleSweeper& sweeper) {
    // Square at the foot, so that the hold lasts until the feet are level with the top.
    Capsule reach = sweeper.capsule();
    reach.feet.y -= reach.radius;
    reach.height += reach.radius;
    return highest_grip(sweeper, reach, 0);
}

bool climb_ladder(CapsuleSweeper& sweeper, const LadderGrip& grip, double rise) {
    for (Obstacle& ladder : sweeper.obstacles())
        if (ladder.top_only) ladder.solid = ladder.top_only = false;
    if (rise < 0 && std::ranges::any_of(sweeper.obstacles(), &Obstacle::one_way) && leads_down(sweeper)) {
        for (Obstacle& floor : sweeper.obstacles())
            if (floor.one_way) floor.solid = false;
    }
    if (const Vec3 outwards = rise < 0 ? offset_over_edge(sweeper, grip) : Vec3{}; outwards != Vec3{}) {
        sweeper.slide(clamp_length(outwards, -rise));
        return true;
    }
    if (rise < 0 && sweeper.snap_to_floor(-rise)) return false;
    if (rise == 0) return true;

    // Drawn in to the rungs, it follows a leaning ladder and ends above the edge that it steps onto.
    const Vec3 inwards = horizontal(grip.gap.normal) * -std::max(grip.gap.distance, 0.0);
    const double goal = std::min(sweeper.feet().y + rise, grip.top);
    sweeper.slide(inwards + up_axis * (goal - sweeper.feet().y));
    if (sweeper.feet().y < goal - top_tolerance && !grip.ladder->solid) {
        sweeper.slide(clamp_length(offset_into_ladder(*grip.ladder, sweeper.capsule()), rise));
    }
    return rise < 0 || sweeper.feet().y < grip.top - top_tolerance;
}

void step_off_ladder_top(CapsuleSweeper& sweeper, const LadderGrip& grip, Vec3 heading) {
    constexpr double walking_on = 0.7;
    const Vec3 inwards = -normalized(horizontal(grip.gap.normal));
    const bool at_top = sweeper.feet().y >= grip.top - top_tolerance;
    if (at_top && grip.gap.distance > -max_overlap && dot(heading, inwards) < walking_on) {
        sweeper.slide(inwards * (2 * sweeper.capsule().radius));
    }
}

}  // namespace helipad::sim
