#include "core/movement/collision/free_space.hpp"

#include <iterator>
#include <limits>
#include <utility>

#include "core/movement/collision/capsule_sweeper.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {
namespace {

bool is_same(const Obstacle& a, const Obstacle& b) {
    return a.shape == b.shape && a.pose == b.pose && a.entity == b.entity;
}

enum class WallFilter : std::uint8_t {
    strict,   // the platforms, the solids, and the tiles that were there a tick ago
    lenient,  // neither the platforms that move nor the tiles that a game has set
};

// What a search may not cross. That never includes what it starts inside.
class BlockingWalls {
public:
    BlockingWalls(EntityStore& store, Vec3 start, CollisionFilter mover, const SimEntity* vehicle,
                  WallFilter filter = WallFilter::strict)
        : store_(store), mover_(mover), vehicle_(vehicle), strict_(filter == WallFilter::strict) {
        std::vector<Obstacle> around = near({start, start});
        std::erase_if(
            around, [&](const Obstacle& wall) { return gap_between({start, 0, 0}, wall).distance > sweep_tolerance; });
        starts_inside_ = std::move(around);
    }

    [[nodiscard]] bool starts_in_tiles() const {
        return std::ranges::count(starts_inside_, nullptr, &Obstacle::entity) > 0;
    }

    [[nodiscard]] std::vector<Obstacle> near(const Bounds& region) const {
        std::vector<Obstacle> walls = entities_near(region);
        store_.tile_colliders.find_as_of(strict_ ? TileColliders::AsOf::last_tick : TileColliders::AsOf::definition,
                                         region, walls);
        std::erase_if(walls, [&](const Obstacle& obstacle) {
            return !obstacle.solid || !collides(mover_, filter_of(obstacle)) ||
                   squeeze_priority_of(obstacle) < (strict_ ? SqueezePriority::moving : SqueezePriority::still) ||
                   (obstacle.entity != nullptr && obstacle.entity->root == vehicle_) ||
                   std::ranges::any_of(starts_inside_, [&](const Obstacle& other) { return is_same(obstacle, other); });
        });
        split_meshes(walls, region);
        return walls;
    }

    // Where the capsule's feet get to, going along the walls that it meets.
    [[nodiscard]] Vec3 slide(const Capsule& capsule, Vec3 motion, const std::optional<Plane>& plane) const {
        std::vector<Obstacle> walls = near(expanded(bounds_of(capsule), length(motion)));
        CapsuleSweeper sweeper({.radius = capsule.radius, .height = capsule.height, .plane = plane}, walls,
                               capsule.feet);
        std::erase_if(walls, [&](const Obstacle& wall) { return sweeper.is_backdrop(wall); });
        sweeper.set_obstacles(walls);
        sweeper.slide(motion);
        return sweeper.feet();
    }

    [[nodiscard]] bool has_floor_below(Vec3 point, double depth) const {
        const Capsule plumb = sphere_at(point, penetration_slop);
        Bounds column = bounds_of(plumb);
        column.min.y -= depth;
        return std::ranges::any_of(
            near(column), [&](const Obstacle& wall) { return sweep(plumb, up_axis * -depth, wall).has_value(); });
    }

private:
    // The store is asked seldom, since a heap of crates makes each answer long.
    [[nodiscard]] std::vector<Obstacle> entities_near(const Bounds& region) const {
        constexpr double margin = 2;
        if (!cached_region_ || !encloses(*cached_region_, region)) {
            cached_region_ = merged(cached_region_.value_or(region), expanded(region, margin));
            store_.find_obstacles(*cached_region_, entities_);
            std::erase_if(entities_, [](const Obstacle& obstacle) {
                return obstacle.entity == nullptr || squeeze_priority_of(obstacle) == SqueezePriority::dynamic;
            });
        }
        std::vector<Obstacle> found;
        std::ranges::copy_if(entities_, std::back_inserter(found),
                             [&](const Obstacle& obstacle) { return overlaps(obstacle.entity->bounds, region); });
        return found;
    }

    EntityStore& store_;
    CollisionFilter mover_;
    const SimEntity* vehicle_;
    bool strict_;
    std::vector<Obstacle> starts_inside_;
    mutable std::optional<Bounds> cached_region_;
    mutable std::vector<Obstacle> entities_;  // within `cached_region_`
};

template <typename Search>
std::optional<Vec3> search_among_walls(EntityStore& store, Vec3 start, CollisionFilter mover, const SimEntity* vehicle,
                                       const Search& search) {
    const BlockingWalls strict(store, start, mover, vehicle);
    // A block of tiles that it starts inside may take in the level's own walls.
    const std::optional<Vec3> found = strict.starts_in_tiles() ? std::nullopt : search(strict);
    return found ? found : search(BlockingWalls(store, start, mover, vehicle, WallFilter::lenient));
}

// One direction of a search, and how far it has got.
struct SearchRay {
    Vec3 direction;
    Vec3 offset;
};

// A way up counts for less than its length and a way down for more, since what is on top of something has a floor.
double vertical_weight(Vec3 way) {
    constexpr double upwards = 2;
    if (way.y == 0) return 1;
    return way.y > 0 ? upwards : 1 / upwards;
}

double cost_of(Vec3 way) {
    return length(Vec3{way.x, way.y / vertical_weight(way), way.z});
}

std::vector<SearchRay> search_rays(const std::optional<Plane>& plane) {
    const Quat heading = yaw_rotation(plane ? plane->yaw : 0);
    std::vector<SearchRay> rays;
    for (const double y : {1, 0, -1}) {
        for (const double x : {0, 1, -1}) {
            for (const double z : {0, 1, -1}) {
                const Vec3 direction = heading * normalized(Vec3{x, y, z});
                if (direction == Vec3{} || distance(along_plane(plane, direction), direction) > sweep_tolerance)
                    continue;
                rays.push_back({{direction.x, direction.y * vertical_weight(direction), direction.z}});
            }
        }
    }
    return rays;
}

// If there is room at `free`, narrows down where that begins, unless it cannot cost less than `to_beat`.
template <typename Fit>
std::optional<Vec3> first_fit(Vec3 blocked, Vec3 free, double to_beat, const Fit& fit) {
    constexpr int halvings = 8;
    std::optional<Vec3> found = fit(free);
    for (int i = 0; found && i < halvings && cost_of(blocked) < to_beat; ++i) {
        const Vec3 between = lerp(blocked, free, 0.5);
        const std::optional<Vec3> nearer = fit(between);
        (nearer ? free : blocked) = between;
        if (nearer) found = nearer;
    }
    return found;
}

// Slides the probe outwards in all directions at once. `fit` is given an offset, and answers with a free one near it.
template <typename Fit>
std::optional<Vec3> nearest_fit(const BlockingWalls& walls, const Capsule& probe, const std::optional<Plane>& plane,
                                const Fit& fit) {
    constexpr double furthest = 32;
    constexpr double shortest_step = 0.1;
    constexpr double growth = 0.15;
    constexpr double as_near = 0.01;
    // What had a floor goes this much further to keep one, or it would be put over a cliff.
    constexpr double detour = 3;
    constexpr double safe_drop = 1;
    std::optional<Vec3> nearest = fit({});
    if (nearest) return nearest;
    const auto has_floor = [&](Vec3 offset) {
        return walls.has_floor_below(probe.feet + offset + up_axis * (probe.height / 2),
                                     probe.height / 2 + std::max(offset.y, 0.0) + safe_drop);
    };
    const bool had_floor = has_floor({});
    const auto penalty_of = [&](Vec3 offset) { return had_floor && !has_floor(offset) ? detour : 0; };

    std::vector<SearchRay> rays = search_rays(plane);
    double least_cost = std::numeric_limits<double>::max();
    double limit = furthest;
    double gone = 0;
    while (gone < limit && !rays.empty()) {
        const double step = std::max(shortest_step, gone * growth);
        gone += step;
        for (SearchRay& ray : rays) {
            const Vec3 blocked = ray.offset;
            ray.offset = walls.slide({probe.feet + blocked, probe.radius, probe.height}, ray.direction * step, plane) -
                         probe.feet;
            if (distance(ray.offset, blocked) < sweep_tolerance) ray.direction = {};
            const std::optional<Vec3> found = first_fit(blocked, ray.offset, least_cost, fit);
            if (!found) continue;
            const double penalty = penalty_of(*found);
            if (cost_of(*found) + penalty >= least_cost - as_near) continue;
            nearest = found;
            least_cost = cost_of(*found) + penalty;
            limit = std::min(limit, gone + penalty);
        }
        std::erase_if(rays, [](const SearchRay& ray) { return ray.direction == Vec3{}; });
    }
    return nearest;
}

std::optional<Vec3> fit_among(EntityStore& store, Vec3 feet, double reach, SqueezePriority min_priority,
                              std::optional<double> height = {}) {
    std::vector<Obstacle> solids = solids_around(store, feet);
    std::erase_if(solids, [&](const Obstacle& obstacle) { return squeeze_priority_of(obstacle) < min_priority; });
    CapsuleSweeper sweeper(store.character, solids, feet);
    if (height) sweeper.set_height(*height);
    // Any further, and it might be on the other side of something.
    const bool fits = sweeper.depenetrate(reach) && std::ranges::all_of(solids, &Obstacle::solid) &&
                      distance(sweeper.feet(), feet) < store.character.height / 2;
    return fits ? std::optional(sweeper.feet()) : std::nullopt;
}

}  // namespace

std::vector<Obstacle> solids_around(EntityStore& store, Vec3 feet) {
    constexpr double least_up = 0.65;
    const Capsule capsule = store.capsule_at(feet);
    Bounds region = expanded(bounds_of(capsule), 2 * capsule.radius + max_overlap);
    region.min.y -= capsule.height;
    region.max.y += store.character.step_height + capsule.radius;
    std::vector<Obstacle> solids;
    store.find_obstacles(region, store.character.filter, solids);
    split_meshes(solids, region);
    const CapsuleSweeper sweeper(store.character, {}, feet);
    for (Obstacle& obstacle : solids) {
        if (sweeper.is_backdrop(obstacle)) obstacle.solid = false;
        if (!std::exchange(obstacle.one_way, false)) continue;
        const Gap gap = gap_between(capsule, obstacle);
        if (gap.normal.y < least_up || gap.distance < -capsule.radius) obstacle.solid = false;
    }
    std::erase_if(solids, [](const Obstacle& obstacle) { return !obstacle.solid; });
    return solids;
}

std::optional<Vec3> find_fit_near(EntityStore& store, Vec3 feet, double reach) {
    return fit_among(store, feet, reach, SqueezePriority::dynamic);
}

std::optional<Vec3> find_fit_at_height(EntityStore& store, Vec3 feet, double height) {
    return fit_among(store, feet, store.character.radius, SqueezePriority::dynamic, height);
}

bool can_pass(EntityStore& store, Vec3 from, Vec3 to, const SimEntity& vehicle) {
    constexpr double share_of_radius = 0.9;
    const Capsule ball = sphere_at(from, store.character.radius * share_of_radius);
    const Bounds region = expanded(merged({from, from}, {to, to}), ball.radius);
    return std::ranges::none_of(
        BlockingWalls(store, from, store.character.filter, &vehicle).near(region),
        [&](const Obstacle& wall) { return !wall.one_way && sweep(ball, to - from, wall).has_value(); });
}

std::optional<Vec3> find_free_spot(EntityStore& store, Vec3 feet, const SimEntity* vehicle) {
    const CharacterDef& config = store.character;
    if (const auto spot = find_fit_near(store, feet, config.radius)) return spot;
    const Vec3 middle = feet + up_axis * (config.height / 2);
    return search_among_walls(
        store, middle, config.filter, vehicle, [&](const BlockingWalls& walls) -> std::optional<Vec3> {
            // Where a wall runs through the capsule, its middle says which side it is on.
            Capsule probe = store.capsule_at(feet);
            const auto runs_through = [&](const Obstacle& wall) {
                return !wall.one_way && gap_between(probe, wall).distance < sweep_tolerance - config.radius;
            };
            if (std::ranges::any_of(walls.near(bounds_of(probe)), runs_through))
                probe = sphere_at(middle, config.radius);

            for (const SqueezePriority min_priority : {SqueezePriority::dynamic, SqueezePriority::fixed}) {
                const auto fit = [&](Vec3 offset) {
                    const std::optional<Vec3> spot = fit_among(store, feet + offset, config.radius, min_priority);
                    return spot ? std::optional(*spot - feet) : std::nullopt;
                };
                if (const auto offset = nearest_fit(walls, probe, config.plane, fit)) return feet + *offset;
            }
            return std::nullopt;
        });
}

bool is_embedded(const Physics& physics, const SimEntity& body) {
    return physics.overlaps_fixed(body.body, {}, std::max(physics.inner_radius(body.body) / 4, 2 * penetration_slop),
                                  body.def->plane);
}

bool depenetrate_body(EntityStore& store, SimEntity& body) {
    Physics& physics = *store.physics;
    const Vec3 centre = centre_of(body);
    const double radius = physics.inner_radius(body.body);
    const auto way_out = search_among_walls(
        store, centre, body.def->filter, nullptr, [&](const BlockingWalls& walls) -> std::optional<Vec3> {
            // If it fits nowhere as it is turned, the physics can do the rest.
            for (const double depth : {2 * penetration_slop, radius / 2}) {
                const auto fit = [&](Vec3 offset) {
                    return physics.overlaps_fixed(body.body, offset, depth, body.def->plane) ? std::nullopt
                                                                                             : std::optional(offset);
                };
                if (const auto offset = nearest_fit(walls, sphere_at(centre, radius), body.def->plane, fit))
                    return offset;
            }
            return std::nullopt;
        });
    if (!way_out) return false;
    store.move(body, {body.pose.position + *way_out, body.pose.rotation});
    physics.set_pose(body.body, body.pose);
    physics.keep_awake(body.body);
    return true;
}

}  // namespace helipad::sim
