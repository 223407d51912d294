#include "core/movement/collision/line_of_sight.hpp"

#include <array>
#include <optional>
#include <vector>

#include "core/movement/collision/facet_distance.hpp"

namespace helipad::sim {
namespace {

// A line has a radius, or it would slip through the seam between two walls.
constexpr double line_radius = 0.005;

Capsule line_end_at(Vec3 point) {
    return sphere_at(point, line_radius);
}

std::vector<Obstacle> solids_along(EntityStore& store, const LineSegment& line) {
    std::vector<Obstacle> solids;
    store.find_obstacles(expanded(line.bounds(), line_radius), store.character.filter, solids);
    std::erase_if(solids, [](const Obstacle& obstacle) { return !obstacle.solid || obstacle.one_way; });
    return solids;
}

// A target's own parts hide nothing of it, and neither does the body that a seat is built into.
bool is_own_part(const Obstacle& obstacle, const SimEntity& target) {
    if (obstacle.entity == nullptr) return false;
    if (obstacle.entity == &target || obstacle.entity->root == &target) return true;
    return obstacle.entity == target.root && !target.occupants.empty() &&
           gap_between(line_end_at(target.pose.position), obstacle).distance < 0;
}

bool blocks_sight(const Obstacle& obstacle, const SimEntity& target) {
    return squeeze_priority_of(obstacle) != SqueezePriority::dynamic && !is_own_part(obstacle, target);
}

// Whether the line goes through a crack too narrow for a hand, such as that between a door and its frame.
bool passes_crack(EntityStore& store, Vec3 from, Vec3 to, const SimEntity& target) {
    constexpr double half_width = 0.025;
    constexpr double spared = 0.15;  // at the far end, where the target may sit in a recess
    constexpr double opposite = 0.3;
    const double run = distance(from, to) - spared;
    if (run <= 0) return false;
    const Vec3 way = normalized(to - from);
    const auto first_wall = [&](Vec3 start) {
        std::optional<double> first;
        for (const Obstacle& wall : solids_along(store, {start, start + way * run})) {
            const auto impact = blocks_sight(wall, target) ? sweep(line_end_at(start), way * run, wall) : std::nullopt;
            if (impact) first = std::min(first.value_or(run), impact->fraction * run);
        }
        return first;
    };
    const Vec3 side = normalized(cross(way, way.x == 0 && way.z == 0 ? right_axis : up_axis)) * half_width;
    return std::ranges::any_of(std::array{side, cross(way, side)}, [&](Vec3 offset) {
        const std::optional<double> one = first_wall(from + offset);
        const std::optional<double> other = one ? first_wall(from - offset) : std::nullopt;
        return other && std::abs(*one - *other) < opposite;
    });
}

// Whether the line gets to a point a little way inside the target, whose surface may touch a wall from behind.
bool line_reaches(EntityStore& store, Vec3 from, Vec3 surface, const SimEntity& target) {
    constexpr double depth = 0.05;
    constexpr double flush = 0.015;
    const Vec3 inwards = centre_of(target) - surface;
    const Vec3 to = surface + normalized(inwards) * std::min(length(inwards), depth);
    const bool blocked = std::ranges::any_of(solids_along(store, {from, to}), [&](const Obstacle& wall) {
        if (!blocks_sight(wall, target)) return false;
        const auto impact = sweep(line_end_at(from), to - from, wall);
        if (!impact) return false;
        const bool let_into_wall =
            gap_between(line_end_at(to), wall).distance < 0 &&
            gap_between({impact->gap.point, 0, 0}, target.def->shape, target.pose).distance < flush;
        return !let_into_wall;
    });
    return !blocked && !passes_crack(store, from, surface, target);
}

}  // namespace

bool has_line_of_sight(EntityStore& store, const SimEntity& character, const SimEntity& target) {
    const CharacterDef& config = store.character;
    const Vec3 feet = character.pose.position;
    const auto nearest_to = [&](Vec3 point) { return gap_between({point, 0, 0}, target.def->shape, target.pose); };
    const Vec3 top = nearest_to({feet.x, target.bounds.max.y + config.height, feet.z}).point;
    const Vec3 centre = centre_of(target);
    std::vector aims{centre, top};
    // Its sides show behind a post. In a side-scroller they might stick out beside the level's walls.
    if (!config.plane) {
        const Vec3 side = normalized(cross(centre - feet, up_axis)) * distance(target.bounds.min, target.bounds.max);
        aims.insert(aims.end(), {nearest_to(centre + side).point, nearest_to(centre - side).point});
    }
    for (const double height : {config.height / 2, config.height - config.radius / 2}) {
        const Vec3 from = character.pose * (up_axis * height);
        const Gap nearest = nearest_to(from);
        const auto is_reached = [&](Vec3 aim) { return line_reaches(store, from, aim, target); };
        if (nearest.distance <= 0 || is_reached(nearest.point) || std::ranges::any_of(aims, is_reached)) return true;
        // Those seated collide with nothing, so their heads may be through a ceiling.
        if (character.seat) break;
    }
    return false;
}

double free_distance(EntityStore& store, Vec3 from, Vec3 direction, double most, const SimEntity* ignored) {
    double share = 1;
    for (const Obstacle& obstacle : solids_along(store, {from, from + direction * most})) {
        if (ignored != nullptr && obstacle.entity != nullptr && obstacle.entity->root == ignored->root) continue;
        if (const auto impact = sweep(line_end_at(from), direction * most, obstacle))
            share = std::min(share, impact->fraction);
    }
    return most * share;
}

}  // namespace helipad::sim
