#include "core/movement/collision/one_way.hpp"

namespace helipad::sim {
namespace {

bool is_on_a_face(const Gap& gap) {
    constexpr double square_on = 1 - 1e-6;
    return !gap.on_edge && dot(gap.normal, gap.surface) > square_on;
}

Gap gap_at_start(const Capsule& capsule, const Obstacle& obstacle) {
    return gap_between({capsule.feet + obstacle.travel, capsule.radius, capsule.height}, obstacle);
}

}  // namespace

bool is_on_top(const Gap& gap) {
    constexpr double least_up_of_face = 0.1;
    constexpr double least_up_of_edge = 0.65;  // lower on the round foot, it comes from the side
    return gap.distance >= -standing_tolerance &&
           gap.normal.y >= (is_on_a_face(gap) ? least_up_of_face : least_up_of_edge);
}

bool is_inner_edge(const Obstacle& obstacle, const Gap& gap, std::span<const Obstacle> obstacles) {
    constexpr double flush = 1e-3;
    return !is_on_a_face(gap) && std::ranges::any_of(obstacles, [&](const Obstacle& other) {
        const bool same_surface = (obstacle.one_way && other.one_way) || obstacle.shape == other.shape;
        return same_surface && !other.solid && gap_between({gap.point, 0, 0}, other).distance < flush;
    });
}

void disable_overlapped_one_ways(std::span<Obstacle> obstacles, const Capsule& capsule, double slack) {
    for (Obstacle& obstacle : obstacles) {
        if (!obstacle.one_way || !obstacle.solid) continue;
        // A one-way ladder is a ladder that can be entered.
        if (obstacle.climbable) obstacle.one_way = false;
        if (obstacle.climbable || gap_at_start(capsule, obstacle).distance < -slack) obstacle.solid = false;
    }
}

bool can_drop_through(std::span<const Obstacle> obstacles, const Capsule& capsule) {
    constexpr double least_up = 0.1;
    bool supported = false;
    for (const Obstacle& obstacle : obstacles) {
        if (!obstacle.solid) continue;
        const Gap gap = gap_at_start(capsule, obstacle);
        if (gap.distance > drop_depth || gap.normal.y < least_up) continue;
        if (!obstacle.one_way) return false;
        supported = supported || is_on_top(gap);
    }
    return supported;
}

}  // namespace helipad::sim
