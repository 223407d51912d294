#include "server/sim/mover.hpp"

#include <array>
#include <vector>

#include "server/sim/one_way.hpp"

namespace helipad::sim {
namespace {

constexpr std::size_t most_hits = 6;
constexpr double unnoticed_overlap = 1e-5;
// On an edge the contact's normal leans, however level the surface is. A fall needs more of a ledge than a step does.
constexpr double least_up_to_stand = 1e-3;
constexpr double least_up_to_land = 0.3;

// Allows the vectors that reach at least `least` along `normal`.
struct Limit {
    Vec3 normal;
    double least = 0;
    Obstacle* obstacle = nullptr;

    [[nodiscard]] double shortfall(Vec3 v) const { return least - dot(normal, v); }
};

// The allowed vector nearest to `wanted`. A limit that it breaks takes away one of its three freedoms.
std::optional<Vec3> nearest_allowed(Vec3 wanted, std::span<const Limit> limits) {
    constexpr double tolerance = 1e-9;
    constexpr double parallel = 1e-6;
    Vec3 v = wanted;
    for (std::size_t i = 0; i < limits.size(); ++i) {
        if (limits[i].shortfall(v) <= tolerance) continue;
        const Vec3 normal = limits[i].normal;
        const Vec3 on_plane = wanted + normal * limits[i].shortfall(wanted);
        v = on_plane;
        for (std::size_t j = 0; j < i; ++j) {
            if (limits[j].shortfall(v) <= tolerance) continue;
            const Vec3 across = limits[j].normal - normal * dot(normal, limits[j].normal);
            if (length(across) < parallel) return std::nullopt;
            v = on_plane + across * (limits[j].shortfall(on_plane) / dot(across, across));
            const Vec3 crease = normalized(cross(normal, limits[j].normal));
            for (std::size_t k = 0; k < j; ++k) {
                if (limits[k].shortfall(v) <= tolerance) continue;
                const double rate = dot(crease, limits[k].normal);
                if (std::abs(rate) < parallel) return std::nullopt;
                v += crease * (limits[k].shortfall(v) / rate);
            }
        }
    }
    const auto broken = [&](const Limit& limit) { return limit.shortfall(v) > parallel; };
    return std::ranges::any_of(limits, broken) ? std::nullopt : std::optional(v);
}

// Of the limits that are no floor, the one that `v` breaks most. If all are floors, the last.
Obstacle& worst_of(std::span<const Limit> limits, Vec3 v, double least_up) {
    const Limit* worst = nullptr;
    for (const Limit& limit : limits)
        if (limit.normal.y < least_up && (worst == nullptr || limit.shortfall(v) > worst->shortfall(v))) worst = &limit;
    return *(worst != nullptr ? worst : &limits.back())->obstacle;
}

bool can_carry(const Obstacle& obstacle) {
    return obstacle.node != nullptr && obstacle.node->carries() && obstacle.node->whole->mobile();
}

// Of hits at the same spot the most level counts, and of level ones the deck, so that a flush turntable turns.
bool comes_before(const Hit& a, const Hit& b, double distance) {
    constexpr double as_level = 1e-3;
    constexpr double same_face = 0.999;
    if (std::abs(a.fraction - b.fraction) * distance > graze) return a.fraction < b.fraction;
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

Mover::Mover(const CharacterDef& character, std::span<Obstacle> obstacles, Vec3 feet)
    : capsule_{feet, character.radius, character.height},
      obstacles_(obstacles),
      step_height_(character.step_height),
      least_up_(std::max(std::cos(character.max_slope) - 1e-6, least_up_to_stand)),
      across_(character.plane ? std::optional(character.plane->normal()) : std::nullopt) {}

Gap Mover::gap_to(const Obstacle& obstacle) const {
    return in_plane(gap_between(capsule_, obstacle));
}

// The gap as a capsule sees it that cannot leave its wall. From what is straight behind it there is no way out.
Gap Mover::in_plane(Gap gap) const {
    constexpr double least_share = 1e-3;
    constexpr double no_way = 1e6;
    if (!across_) return gap;
    const Vec3 normal = in_plane(gap.normal);
    const Vec3 surface = in_plane(gap.surface);
    const double share = length(normal);
    if (share < least_share) {
        gap.distance = gap.distance < -graze ? -no_way : no_way;
    } else {
        gap.distance /= share;
    }
    gap.normal = normalized(normal);
    gap.surface = length(surface) < least_share ? gap.normal : normalized(surface);
    return gap;
}

bool Mover::resists(const Obstacle& obstacle, const Gap& gap) const {
    if (obstacle.one_way) return is_on_top(gap) && !is_inner_edge(obstacle, gap, obstacles_);
    return obstacle.facet == nullptr || gap.distance > max_overlap || !is_inner_edge(obstacle, gap, obstacles_);
}

std::optional<Gap> Mover::resistance_of(const Obstacle& obstacle, Vec3 offset) const {
    if (!obstacle.solid) return std::nullopt;
    const Gap gap = gap_between({capsule_.feet + offset, capsule_.radius, capsule_.height}, obstacle);
    return resists(obstacle, gap) ? std::optional(in_plane(gap)) : std::nullopt;
}

double Mover::rise_within(double run) const {
    constexpr double rounding = 2e-3;
    return step_height_ + run * slope_of(least_up_) + rounding;
}

// The obstacles have `obstacle_share` of their travel still to go, and make it during the motion.
std::optional<Hit> Mover::first_hit(Vec3 motion, double obstacle_share) const {
    std::optional<Hit> first;
    for (Obstacle& obstacle : obstacles_) {
        const Vec3 travel = obstacle.travel * obstacle_share;
        const Vec3 relative = motion - travel;
        if (!obstacle.solid || dot(relative, relative) < graze * graze) continue;
        const auto impact = sweep({capsule_.feet + travel, capsule_.radius, capsule_.height}, relative, obstacle);
        if (!impact || !resists(obstacle, impact->gap)) continue;
        const Hit hit{impact->fraction, in_plane(impact->gap), &obstacle};
        if (!first || comes_before(hit, *first, length(relative))) first = hit;
    }
    return first;
}

void Mover::pass_through_deep_overlaps() {
    for (Obstacle& obstacle : obstacles_) {
        const auto gap = resistance_of(obstacle, obstacle.travel);
        if (gap && -gap->distance > max_overlap + (walkable(gap->normal) ? step_height_ : 0)) obstacle.solid = false;
    }
}

Mover::Drift Mover::drift(Vec3 carry, std::optional<Vec3> fall) {
    pass_through_deep_overlaps();
    const Vec3 start = capsule_.feet;
    for (;;) {
        if (const auto drift = try_drift(carry, fall)) return *drift;
        capsule_.feet = start;
    }
}

// Nothing if it is squeezed; there is then one solid obstacle fewer.
std::optional<Mover::Drift> Mover::try_drift(Vec3 carry, std::optional<Vec3> fall) {
    constexpr double most_leverage = 3;  // a narrow wedge would shoot the capsule out
    Vec3 wanted = carry + fall.value_or(Vec3{});
    Drift drift{.motion = wanted};
    std::array<Limit, most_hits> limits;
    double left = 1;
    for (std::size_t count = 1; count <= most_hits; ++count) {
        const auto hit = first_hit(drift.motion * left, left);
        if (!hit) break;
        capsule_.feet += drift.motion * (left * hit->fraction);
        left *= 1 - hit->fraction;
        drift.hit = true;

        const Vec3 travel = hit->obstacle->travel;
        if (fall && !drift.landed && hit->gap.normal.y >= std::min(least_up_to_land, least_up_) &&
            walkable(hit->gap.surface)) {
            drift.landed = true;
            wanted = can_carry(*hit->obstacle) ? travel : Vec3{};
        }
        limits.at(count - 1) = {hit->gap.normal, dot(hit->gap.normal, travel), hit->obstacle};
        const std::span met(limits.data(), count);
        double fastest = 0;
        for (const Limit& limit : met) fastest = std::max(fastest, distance(limit.obstacle->travel, wanted));
        const auto allowed = nearest_allowed(wanted, met);
        if (allowed && distance(*allowed, wanted) <= most_leverage * fastest + graze) {
            drift.motion = *allowed;
        } else if (std::ranges::all_of(met, [&](const Limit& limit) { return limit.obstacle->travel == travel; })) {
            drift.motion = travel;  // things that move as one cannot squeeze
        } else {
            worst_of(met, carry, least_up_).solid = false;
            return std::nullopt;
        }
    }
    capsule_.feet += drift.motion * left;
    return drift;
}

void Mover::make_room(double reach) {
    bool overlapping = false;
    double lift = 0;
    for (const Obstacle& obstacle : obstacles_) {
        const auto gap = resistance_of(obstacle);
        if (!gap || gap->distance >= -unnoticed_overlap) continue;
        overlapping = true;
        // Straight up, or it would creep down a slope.
        if (walkable(gap->normal)) lift = std::max(lift, -gap->distance / gap->normal.y);
    }
    if (!overlapping) return;
    capsule_.feet.y += std::min(lift, step_height_ + reach);

    std::vector<Limit> limits;
    for (Obstacle& obstacle : obstacles_) {
        const auto gap = resistance_of(obstacle);
        if (gap && gap->distance < reach) limits.push_back({gap->normal, -gap->distance, &obstacle});
    }
    for (;;) {
        if (const auto push = nearest_allowed({}, limits); push && length(*push) <= reach) {
            capsule_.feet += *push;
            return;
        }
        const Limit deepest = *std::ranges::max_element(limits, {}, &Limit::least);
        if (deepest.least <= graze) return;
        deepest.obstacle->solid = false;
        std::erase_if(limits, [](const Limit& limit) { return !limit.obstacle->solid; });
    }
}

std::optional<Hit> Mover::slide(Vec3 motion) {
    motion = in_plane(motion);
    const Vec3 wanted = motion;
    std::optional<Hit> wall;
    std::array<Limit, most_hits> limits;
    double left = 1;
    for (std::size_t count = 1; count <= most_hits; ++count) {
        const auto hit = first_hit(motion * left);
        capsule_.feet += motion * (left * (hit ? hit->fraction : 1));
        if (!hit) break;
        left *= 1 - hit->fraction;

        Vec3 normal = hit->gap.normal;
        if (!walkable(normal)) {
            if (!wall) wall = hit;
            if (normal.y > 0 && wanted.y == 0) normal = normalized(Vec3{normal.x, 0, normal.z});
        }
        limits.at(count - 1) = {normal};
        motion = nearest_allowed(wanted, std::span(limits.data(), count)).value_or(Vec3{});
    }
    return wall;
}

std::optional<Hit> Mover::walk(Vec3 motion) {
    const Vec3 start = capsule_.feet;
    const auto progress = [&] { return dot(capsule_.feet - start, normalized(motion)); };
    const auto wall = slide(motion);
    const Vec3 level_end = capsule_.feet;
    const double level_progress = progress();
    if (level_progress >= length(motion) * (1 - 1e-9)) return wall;

    capsule_.feet = start;
    if (step_up(motion) && progress() > level_progress + unnoticed_overlap) return std::nullopt;
    capsule_.feet = level_end;
    return wall;
}

// Up, across and down again. False if that ends on no floor, or on one that is too high.
bool Mover::step_up(Vec3 motion) {
    const double base = capsule_.feet.y;
    const double run = length(motion);
    const double most = rise_within(run);
    const auto ceiling = first_hit(up_axis * most);
    const double rise = most * (ceiling ? ceiling->fraction : 1);
    capsule_.feet.y += rise;
    slide(motion);
    const auto floor = settle(rise + most);
    if (!floor || !walkable(floor->gap.surface)) return false;
    // On a slope a round foot touches above its lowest point.
    const double up = floor->gap.surface.y;
    const double height = floor->gap.point.y - capsule_.radius * (1 - up) - base;
    return height <= step_height_ + run * slope_of(up) + graze;
}

std::optional<Hit> Mover::settle(double depth) {
    const auto hit = first_hit(up_axis * -depth);
    if (!hit) return std::nullopt;
    const double height = capsule_.feet.y;
    capsule_.feet.y -= depth * hit->fraction;
    if ((hit->gap.normal.y >= least_up_to_stand && walkable(hit->gap.surface)) || wedged()) return hit;
    capsule_.feet.y = height;
    return std::nullopt;
}

// Between slopes that are each too steep, but together stop a fall.
bool Mover::wedged() const {
    constexpr double touching = 1e-3;
    std::vector<Limit> limits;
    for (const Obstacle& obstacle : obstacles_) {
        const auto gap = resistance_of(obstacle);
        // An edge that lies behind a face would only seem to hold.
        if (gap && gap->distance < (gap->on_edge ? unnoticed_overlap / 10 : touching)) limits.push_back({gap->normal});
    }
    // What is left of a unit fall is the sine of the slope that it would slide down.
    const Vec3 way_down = nearest_allowed(-up_axis, limits).value_or(Vec3{});
    return limits.size() > 1 && dot(way_down, way_down) < 1 - least_up_ * least_up_;
}

}  // namespace helipad::sim
