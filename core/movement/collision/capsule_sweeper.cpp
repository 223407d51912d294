#include "core/movement/collision/capsule_sweeper.hpp"

#include <array>
#include <tuple>
#include <vector>

#include "core/movement/collision/one_way.hpp"

namespace helipad::sim {
namespace {

constexpr std::size_t max_slide_hits = 6;
constexpr double overlap_tolerance = 1e-5;
// On an edge the contact's normal leans, however level the surface is. A fall needs more of a ledge than a step does.
constexpr double min_stand_normal_y = 1e-3;
constexpr double min_land_normal_y = 0.3;

// A half-space: it allows the vectors that reach at least `min_distance` along `normal`.
struct ContactPlane {
    Vec3 normal;
    double min_distance = 0;
    Obstacle* obstacle = nullptr;

    [[nodiscard]] double shortfall(Vec3 v) const { return min_distance - dot(normal, v); }
};

// The allowed vector nearest to `wanted`. Each plane that it violates removes one of its three degrees of freedom.
std::optional<Vec3> clip_to_planes(Vec3 wanted, std::span<const ContactPlane> planes) {
    constexpr double tolerance = 1e-9;
    constexpr double parallel = 1e-6;
    Vec3 v = wanted;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        if (planes[i].shortfall(v) <= tolerance) continue;
        const Vec3 normal = planes[i].normal;
        const Vec3 on_plane = wanted + normal * planes[i].shortfall(wanted);
        v = on_plane;
        for (std::size_t j = 0; j < i; ++j) {
            if (planes[j].shortfall(v) <= tolerance) continue;
            const Vec3 across = planes[j].normal - normal * dot(normal, planes[j].normal);
            if (length(across) < parallel) return std::nullopt;
            v = on_plane + across * (planes[j].shortfall(on_plane) / dot(across, across));
            const Vec3 crease = normalized(cross(normal, planes[j].normal));
            for (std::size_t k = 0; k < j; ++k) {
                if (planes[k].shortfall(v) <= tolerance) continue;
                const double rate = dot(crease, planes[k].normal);
                if (std::abs(rate) < parallel) return std::nullopt;
                v += crease * (planes[k].shortfall(v) / rate);
            }
        }
    }
    const auto broken = [&](const ContactPlane& plane) { return plane.shortfall(v) > parallel; };
    return std::ranges::any_of(planes, broken) ? std::nullopt : std::optional(v);
}

// What gives way in a squeeze. A floor does so after the other things that move, and before those that do not.
Obstacle& weakest_of(std::span<const ContactPlane> planes, Vec3 v, double min_walkable_normal_y) {
    const auto strength = [&](const ContactPlane& plane) {
        const SqueezePriority priority = squeeze_priority_of(*plane.obstacle);
        return std::tuple(std::max(priority, SqueezePriority::moving), plane.normal.y >= min_walkable_normal_y,
                          priority, -plane.shortfall(v));
    };
    return *std::ranges::min_element(planes, {}, strength)->obstacle;
}

// What gives way when there is no way out of `deepest`: that, or else something weaker which holds the capsule in it.
Obstacle& weakest_against(const ContactPlane& deepest, std::span<const ContactPlane> planes) {
    constexpr double opposed = -0.1;
    const SqueezePriority priority = squeeze_priority_of(*deepest.obstacle);
    const ContactPlane* weakest = nullptr;
    for (const ContactPlane& plane : planes) {
        if (priority < SqueezePriority::still || squeeze_priority_of(*plane.obstacle) >= priority) continue;
        if (dot(plane.normal, deepest.normal) < opposed &&
            (weakest == nullptr || plane.min_distance > weakest->min_distance))
            weakest = &plane;
    }
    return *(weakest != nullptr ? weakest : &deepest)->obstacle;
}

bool can_carry(const Obstacle& obstacle) {
    return obstacle.entity != nullptr && obstacle.entity->carries() && obstacle.entity->root->can_move();
}

// Of hits at the same spot the most level counts, and of level ones the deck, so that a flush turntable turns.
bool comes_before(const ObstacleHit& a, const ObstacleHit& b, double distance) {
    constexpr double as_level = 1e-3;
    constexpr double same_face = 0.999;
    if (std::abs(a.fraction - b.fraction) * distance > sweep_tolerance) return a.fraction < b.fraction;
    // Beside a face, the edge of the next facet is met almost as soon, and leans a little.
    if (a.gap.on_edge != b.gap.on_edge && dot(a.gap.normal, b.gap.normal) > same_face &&
        can_carry(*a.obstacle) == can_carry(*b.obstacle)) {
        return b.gap.on_edge;
    }
    if (std::abs(a.gap.normal.y - b.gap.normal.y) > as_level) return a.gap.normal.y > b.gap.normal.y;
    if (can_carry(*a.obstacle) != can_carry(*b.obstacle)) return can_carry(*a.obstacle);
    return a.gap.on_edge && a.gap.surface.y > b.gap.surface.y;
}

double slope_of(double up) {
    constexpr double steepest = 20;
    return std::min(std::sqrt(std::max(1 - up * up, 0.0)) / up, steepest);
}

}  // namespace

CapsuleSweeper::CapsuleSweeper(const CharacterDef& character, std::span<Obstacle> obstacles, Vec3 feet)
    : capsule_{feet, character.radius, character.height},
      obstacles_(obstacles),
      step_height_(character.step_height),
      min_walkable_normal_y_(std::max(std::cos(character.max_slope) - 1e-6, min_stand_normal_y)),
      wall_normal_(character.plane ? std::optional(character.plane->normal()) : std::nullopt) {}

Gap CapsuleSweeper::gap_to(const Obstacle& obstacle) const {
    return in_plane(gap_between(capsule_, obstacle));
}

// The gap as a capsule sees it that cannot leave its wall. From what is straight behind it there is no way out.
Gap CapsuleSweeper::in_plane(Gap gap) const {
    constexpr double least_share = 1e-3;
    constexpr double no_way = 1e6;
    if (!wall_normal_) return gap;
    const Vec3 normal = in_plane(gap.normal);
    const Vec3 surface = in_plane(gap.surface);
    const double share = length(normal);
    if (share < least_share) {
        gap.distance = gap.distance < -sweep_tolerance ? -no_way : no_way;
    } else {
        gap.distance /= share;
    }
    gap.normal = normalized(normal);
    gap.surface = length(surface) < least_share ? gap.normal : normalized(surface);
    return gap;
}

bool CapsuleSweeper::blocks(const Obstacle& obstacle, const Gap& gap) const {
    if (obstacle.one_way) return is_on_top(gap) && !is_inner_edge(obstacle, gap, obstacles_);
    return obstacle.facet == nullptr || gap.distance > max_overlap || !is_inner_edge(obstacle, gap, obstacles_);
}

std::optional<Gap> CapsuleSweeper::blocking_gap(const Obstacle& obstacle, Vec3 offset) const {
    if (!obstacle.solid) return std::nullopt;
    const Gap gap = gap_between({capsule_.feet + offset, capsule_.radius, capsule_.height}, obstacle);
    return blocks(obstacle, gap) ? std::optional(in_plane(gap)) : std::nullopt;
}

double CapsuleSweeper::rise_within(double run) const {
    constexpr double rounding = 2e-3;
    return step_height_ + run * slope_of(min_walkable_normal_y_) + rounding;
}

double CapsuleSweeper::climb_within(double run) const {
    constexpr double steepest_stairs = 3;
    return step_height_ + run * std::max(steepest_stairs, slope_of(min_walkable_normal_y_));
}

bool CapsuleSweeper::is_backdrop(const Obstacle& obstacle) const {
    constexpr double mostly_across = 0.87;
    if (!wall_normal_) return false;
    const Gap gap = gap_between({capsule_.feet + obstacle.travel, capsule_.radius, capsule_.height}, obstacle);
    return std::abs(dot(gap.normal, *wall_normal_)) > mostly_across &&
           gap.distance > -capsule_.radius - sweep_tolerance && in_plane(gap).distance < -max_overlap;
}

// The obstacles have `obstacle_share` of their travel still to go, and make it during the motion.
std::optional<ObstacleHit> CapsuleSweeper::first_hit(Vec3 motion, double obstacle_share,
                                                     SqueezePriority min_priority) const {
    std::optional<ObstacleHit> first;
    for (Obstacle& obstacle : obstacles_) {
        const Vec3 travel = obstacle.travel * obstacle_share;
        const Vec3 relative = motion - travel;
        if (!obstacle.solid || dot(relative, relative) < sweep_tolerance * sweep_tolerance) continue;
        if (min_priority != SqueezePriority::dynamic && squeeze_priority_of(obstacle) < min_priority) continue;
        const auto impact = sweep({capsule_.feet + travel, capsule_.radius, capsule_.height}, relative, obstacle);
        if (!impact || !blocks(obstacle, impact->gap)) continue;
        const ObstacleHit hit{impact->fraction, in_plane(impact->gap), &obstacle};
        if (!first || comes_before(hit, *first, length(relative))) first = hit;
    }
    return first;
}

void CapsuleSweeper::move_until(SqueezePriority min_priority, Vec3 motion) {
    const auto hit = first_hit(motion, 0, min_priority);
    capsule_.feet += motion * (hit ? hit->fraction : 1);
}

bool CapsuleSweeper::pass_through_deep_overlaps() {
    for (Obstacle& obstacle : obstacles_) {
        const auto gap = blocking_gap(obstacle, obstacle.travel);
        if (!gap || -gap->distance <= max_overlap + (walkable(gap->normal) ? step_height_ : 0)) continue;
        if (squeeze_priority_of(obstacle) == SqueezePriority::fixed && !is_backdrop(obstacle)) return false;
        obstacle.solid = false;
    }
    return true;
}

CapsuleSweeper::MoveResult CapsuleSweeper::move_with_obstacles(Vec3 carry, std::optional<Vec3> fall,
                                                               double max_deviation) {
    const Vec3 start = capsule_.feet;
    for (;;) {
        if (const auto result = try_move_with_obstacles(carry, fall, max_deviation)) return *result;
        capsule_.feet = start;
    }
}

// Nothing if it is squeezed; there is then one solid obstacle fewer.
std::optional<CapsuleSweeper::MoveResult> CapsuleSweeper::try_move_with_obstacles(Vec3 carry, std::optional<Vec3> fall,
                                                                                  double max_deviation) {
    const Vec3 course = carry + fall.value_or(Vec3{});
    Vec3 wanted = course;
    MoveResult result{.motion = wanted};
    std::array<ContactPlane, max_slide_hits> planes;
    double left = 1;
    for (std::size_t count = 1; count <= max_slide_hits; ++count) {
        const auto hit = first_hit(result.motion * left, left);
        if (!hit) {
            capsule_.feet += result.motion * left;
            return result;
        }
        capsule_.feet += result.motion * (left * hit->fraction);
        left *= 1 - hit->fraction;
        result.hit = true;

        const Vec3 travel = hit->obstacle->travel;
        if (fall && !result.landed && hit->gap.normal.y >= std::min(min_land_normal_y, min_walkable_normal_y_) &&
            walkable(hit->gap.surface)) {
            result.landed = true;
            wanted = can_carry(*hit->obstacle) ? travel : Vec3{};
        }
        planes.at(count - 1) = {hit->gap.normal, dot(hit->gap.normal, travel), hit->obstacle};
        const std::span met(planes.data(), count);
        double fastest = 0;
        for (const ContactPlane& plane : met) fastest = std::max(fastest, distance(plane.obstacle->travel, wanted));
        const auto allowed = clip_to_planes(wanted, met);
        if (allowed && distance(*allowed, wanted) <= max_push_ratio * fastest + sweep_tolerance &&
            distance(*allowed, course) <= max_deviation + sweep_tolerance) {
            result.motion = *allowed;
        } else if (std::ranges::all_of(met,
                                       [&](const ContactPlane& plane) { return plane.obstacle->travel == travel; })) {
            result.motion = travel;  // things that move as one cannot squeeze
        } else {
            weakest_of(met, carry, min_walkable_normal_y_).solid = false;
            return std::nullopt;
        }
    }
    move_until(SqueezePriority::still, result.motion * left);
    return result;
}

bool CapsuleSweeper::depenetrate(double reach) {
    constexpr double tight_fit = 2e-3;
    bool overlapping = false;
    double lift = 0;
    for (const Obstacle& obstacle : obstacles_) {
        const auto gap = blocking_gap(obstacle);
        if (!gap || gap->distance >= -overlap_tolerance || !(obstacle.pushes || walkable(gap->normal))) continue;
        overlapping = true;
        // Straight up, or it would creep down a slope.
        if (walkable(gap->normal)) lift = std::max(lift, -gap->distance / gap->normal.y);
    }
    if (!overlapping) return true;
    move_until(SqueezePriority::still, up_axis * std::min(lift, step_height_ + reach));

    std::vector<ContactPlane> planes;
    for (Obstacle& obstacle : obstacles_) {
        const auto gap = blocking_gap(obstacle);
        if (gap && gap->distance < reach && (obstacle.pushes || walkable(gap->normal)))
            planes.push_back({gap->normal, -gap->distance, &obstacle});
    }
    for (;;) {
        if (const auto push = clip_to_planes({}, planes); push && length(*push) <= reach) {
            capsule_.feet += *push;
            return true;
        }
        const ContactPlane deepest = *std::ranges::max_element(planes, {}, &ContactPlane::min_distance);
        if (deepest.min_distance <= sweep_tolerance) return true;
        Obstacle& weakest = weakest_against(deepest, planes);
        if (squeeze_priority_of(weakest) == SqueezePriority::fixed) return deepest.min_distance <= tight_fit;
        weakest.solid = false;
        std::erase_if(planes, [](const ContactPlane& plane) { return !plane.obstacle->solid; });
    }
}

std::optional<ObstacleHit> CapsuleSweeper::slide(Vec3 motion) {
    motion = in_plane(motion);
    const Vec3 wanted = motion;
    std::optional<ObstacleHit> wall;
    std::array<ContactPlane, max_slide_hits> planes;
    double left = 1;
    for (std::size_t count = 1; count <= max_slide_hits; ++count) {
        const auto hit = first_hit(motion * left);
        capsule_.feet += motion * (left * (hit ? hit->fraction : 1));
        if (!hit) break;
        left *= 1 - hit->fraction;

        Vec3 normal = hit->gap.normal;
        if (!walkable(normal)) {
            if (!wall) wall = hit;
            if (normal.y > 0 && wanted.y == 0) normal = normalized(horizontal(normal));
        }
        planes.at(count - 1) = {normal};
        motion = clip_to_planes(wanted, std::span(planes.data(), count)).value_or(Vec3{});
    }
    return wall;
}

std::optional<ObstacleHit> CapsuleSweeper::walk(Vec3 motion) {
    return walk_below(capsule_.feet.y + climb_within(length(motion)), motion);
}

// What is in the way is met in short moves, so that it makes no difference how far one tick goes. A long move would
// take two stairs for one that is too high, or clear a fence.
std::optional<ObstacleHit> CapsuleSweeper::walk_below(double highest, Vec3 motion) {
    constexpr double shortest = 0.025;
    constexpr double longest_in_radii = 0.3;
    const Vec3 start = capsule_.feet;
    const double run = length(motion);
    const auto progress = [&] { return dot(capsule_.feet - start, normalized(motion)); };
    const auto wall = slide(motion);
    const Vec3 level_end = capsule_.feet;
    const double level_progress = progress();
    if (level_progress >= run * (1 - 1e-9)) return wall;

    if (run <= std::max(shortest, capsule_.radius * longest_in_radii)) {
        capsule_.feet = start;
        const bool stands = step_up(motion);
        const bool further = progress() > level_progress + overlap_tolerance;
        if (stands && further) return std::nullopt;
        capsule_.feet = level_end;
        if (!further || run <= shortest) return wall;
    }
    capsule_.feet = start;
    const auto first = walk_below(highest, motion / 2);
    if (progress() <= overlap_tolerance || capsule_.feet.y > highest) return first;
    const auto second = walk_below(highest, motion / 2);
    return second ? second : first;
}

// Up, across and down again. False if that ends on no floor, or on one that is too high.
bool CapsuleSweeper::step_up(Vec3 motion) {
    const double base = capsule_.feet.y;
    const double run = length(motion);
    const double most = rise_within(run);
    const auto ceiling = first_hit(up_axis * most);
    const double rise = most * (ceiling ? ceiling->fraction : 1);
    capsule_.feet.y += rise;
    slide(motion);
    const auto floor = snap_to_floor(rise + most);
    if (!floor || !walkable(floor->gap.surface)) return false;
    // On a slope a round foot touches above its lowest point.
    const double up = floor->gap.surface.y;
    const double height = floor->gap.point.y - capsule_.radius * (1 - up) - base;
    return height <= step_height_ + run * slope_of(up) + sweep_tolerance;
}

std::optional<ObstacleHit> CapsuleSweeper::snap_to_floor(double depth) {
    const auto hit = first_hit(up_axis * -depth);
    if (!hit) return std::nullopt;
    const double height = capsule_.feet.y;
    capsule_.feet.y -= depth * hit->fraction;
    if ((hit->gap.normal.y >= min_stand_normal_y && walkable(hit->gap.surface)) || is_wedged()) return hit;
    capsule_.feet.y = height;
    return std::nullopt;
}

std::optional<Vec3> CapsuleSweeper::touched_wall() const {
    constexpr double max_normal_y = 0.35;  // 20 degrees from upright
    double nearest = 0.01;
    std::optional<Vec3> normal;
    for (const Obstacle& obstacle : obstacles_) {
        const auto gap = blocking_gap(obstacle);
        if (!gap || gap->distance >= nearest || std::abs(gap->normal.y) > max_normal_y) continue;
        nearest = gap->distance;
        normal = gap->normal;
    }
    return normal;
}

// Between slopes that are each too steep, but together stop a fall.
bool CapsuleSweeper::is_wedged() const {
    constexpr double touching = 1e-3;
    std::vector<ContactPlane> planes;
    for (const Obstacle& obstacle : obstacles_) {
        const auto gap = blocking_gap(obstacle);
        // An edge that lies behind a face would only seem to hold.
        if (gap && gap->distance < (gap->on_edge ? overlap_tolerance / 10 : touching)) planes.push_back({gap->normal});
    }
    // What is left of a unit fall is the sine of the slope that it would slide down.
    const Vec3 way_down = clip_to_planes(-up_axis, planes).value_or(Vec3{});
    return planes.size() > 1 && dot(way_down, way_down) < 1 - min_walkable_normal_y_ * min_walkable_normal_y_;
}

}  // namespace helipad::sim
