#include "server/sim/free_space.hpp"

#include <iterator>
#include <limits>
#include <utility>

#include "server/sim/mover.hpp"
#include "server/sim/planar.hpp"

namespace helipad::sim {
namespace {

bool is_same(const Obstacle& a, const Obstacle& b) {
    return a.shape == b.shape && a.pose == b.pose && a.node == b.node;
}

enum class Strictness : std::uint8_t {
    strict,   // the platforms, the solids, and the tiles that were there a tick ago
    lenient,  // neither the platforms that move nor the tiles that a game has set
};

// What a search may not cross. That never includes what it starts inside.
class Walls {
public:
    Walls(Scene& scene, Vec3 start, const Node* vehicle, Strictness strictness = Strictness::strict)
        : scene_(scene), vehicle_(vehicle), strict_(strictness == Strictness::strict) {
        std::vector<Obstacle> around = near({start, start});
        std::erase_if(around, [&](const Obstacle& wall) { return gap_between({start, 0, 0}, wall).distance > graze; });
        entered_ = std::move(around);
    }

    [[nodiscard]] bool starts_in_tiles() const { return std::ranges::count(entered_, nullptr, &Obstacle::node) > 0; }

    [[nodiscard]] std::vector<Obstacle> near(const Bounds& region) const {
        std::vector<Obstacle> walls = entities_near(region);
        scene_.terrain.find_as_of(strict_ ? Terrain::Epoch::last_tick : Terrain::Epoch::definition, region, walls);
        std::erase_if(walls, [&](const Obstacle& obstacle) {
            return !obstacle.solid || firmness_of(obstacle) < (strict_ ? Firmness::moving : Firmness::still) ||
                   (obstacle.node != nullptr && obstacle.node->whole == vehicle_) ||
                   std::ranges::any_of(entered_, [&](const Obstacle& other) { return is_same(obstacle, other); });
        });
        split_meshes(walls, region);
        return walls;
    }

    // Where the capsule's feet get to, going along the walls that it meets.
    [[nodiscard]] Vec3 slide(const Capsule& capsule, Vec3 motion, const std::optional<Plane>& plane) const {
        std::vector<Obstacle> walls = near(expanded(bounds_of(capsule), length(motion)));
        Mover mover({.radius = capsule.radius, .height = capsule.height, .plane = plane}, walls, capsule.feet);
        std::erase_if(walls, [&](const Obstacle& wall) { return mover.is_backdrop(wall); });
        mover.set_obstacles(walls);
        mover.slide(motion);
        return mover.feet();
    }

    [[nodiscard]] bool has_floor_below(Vec3 point, double depth) const {
        const Capsule plumb = ball_at(point, resting_depth);
        Bounds column = bounds_of(plumb);
        column.min.y -= depth;
        return std::ranges::any_of(
            near(column), [&](const Obstacle& wall) { return sweep(plumb, up_axis * -depth, wall).has_value(); });
    }

private:
    // The scene is asked seldom, since a heap of crates makes each answer long.
    [[nodiscard]] std::vector<Obstacle> entities_near(const Bounds& region) const {
        constexpr double margin = 2;
        if (!known_ || !encloses(*known_, region)) {
            known_ = merged(known_.value_or(region), expanded(region, margin));
            scene_.find_obstacles(*known_, entities_);
            std::erase_if(entities_, [](const Obstacle& obstacle) {
                return obstacle.node == nullptr || firmness_of(obstacle) == Firmness::loose;
            });
        }
        std::vector<Obstacle> found;
        std::ranges::copy_if(entities_, std::back_inserter(found),
                             [&](const Obstacle& obstacle) { return overlaps(obstacle.node->bounds, region); });
        return found;
    }

    Scene& scene_;
    const Node* vehicle_;
    bool strict_;
    std::vector<Obstacle> entered_;
    mutable std::optional<Bounds> known_;
    mutable std::vector<Obstacle> entities_;  // within `known_`
};

template <typename Search>
std::optional<Vec3> search_among_walls(Scene& scene, Vec3 start, const Node* vehicle, const Search& search) {
    const Walls strict(scene, start, vehicle);
    // A block of tiles that it starts inside may take in the level's own walls.
    const std::optional<Vec3> found = strict.starts_in_tiles() ? std::nullopt : search(strict);
    return found ? found : search(Walls(scene, start, vehicle, Strictness::lenient));
}

// One of the ways that a search goes, and how far it has got.
struct Branch {
    Vec3 direction;
    Vec3 offset;
};

// A way up counts for less than its length and a way down for more, since what is on top of something has a floor.
double ease_of(Vec3 way) {
    constexpr double upwards = 2;
    if (way.y == 0) return 1;
    return way.y > 0 ? upwards : 1 / upwards;
}

double cost_of(Vec3 way) {
    return length(Vec3{way.x, way.y / ease_of(way), way.z});
}

std::vector<Branch> branches_along(const std::optional<Plane>& plane) {
    const Quat heading = yaw_rotation(plane ? plane->yaw : 0);
    std::vector<Branch> branches;
    for (const double y : {1, 0, -1}) {
        for (const double x : {0, 1, -1}) {
            for (const double z : {0, 1, -1}) {
                const Vec3 direction = heading * normalized(Vec3{x, y, z});
                if (direction == Vec3{} || distance(along(plane, direction), direction) > graze) continue;
                branches.push_back({{direction.x, direction.y * ease_of(direction), direction.z}});
            }
        }
    }
    return branches;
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
std::optional<Vec3> nearest_fit(const Walls& walls, const Capsule& probe, const std::optional<Plane>& plane,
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

    std::vector<Branch> branches = branches_along(plane);
    double least_cost = std::numeric_limits<double>::max();
    double limit = furthest;
    double gone = 0;
    while (gone < limit && !branches.empty()) {
        const double step = std::max(shortest_step, gone * growth);
        gone += step;
        for (Branch& branch : branches) {
            const Vec3 blocked = branch.offset;
            branch.offset =
                walls.slide({probe.feet + blocked, probe.radius, probe.height}, branch.direction * step, plane) -
                probe.feet;
            if (distance(branch.offset, blocked) < graze) branch.direction = {};
            const std::optional<Vec3> found = first_fit(blocked, branch.offset, least_cost, fit);
            if (!found) continue;
            const double penalty = penalty_of(*found);
            if (cost_of(*found) + penalty >= least_cost - as_near) continue;
            nearest = found;
            least_cost = cost_of(*found) + penalty;
            limit = std::min(limit, gone + penalty);
        }
        std::erase_if(branches, [](const Branch& branch) { return branch.direction == Vec3{}; });
    }
    return nearest;
}

std::optional<Vec3> fit_among(Scene& scene, Vec3 feet, double reach, Firmness least) {
    std::vector<Obstacle> solids = solids_around(scene, feet);
    std::erase_if(solids, [&](const Obstacle& obstacle) { return firmness_of(obstacle) < least; });
    Mover mover(scene.character, solids, feet);
    // Any further, and it might be on the other side of something.
    const bool fits = mover.make_room(reach) && std::ranges::all_of(solids, &Obstacle::solid) &&
                      distance(mover.feet(), feet) < scene.character.height / 2;
    return fits ? std::optional(mover.feet()) : std::nullopt;
}

}  // namespace

std::vector<Obstacle> solids_around(Scene& scene, Vec3 feet) {
    constexpr double least_up = 0.65;
    const Capsule capsule = scene.capsule_at(feet);
    Bounds region = expanded(bounds_of(capsule), 2 * capsule.radius + max_overlap);
    region.min.y -= capsule.height;
    region.max.y += scene.character.step_height + capsule.radius;
    std::vector<Obstacle> solids;
    scene.find_obstacles(region, solids);
    split_meshes(solids, region);
    const Mover mover(scene.character, {}, feet);
    for (Obstacle& obstacle : solids) {
        if (mover.is_backdrop(obstacle)) obstacle.solid = false;
        if (!std::exchange(obstacle.one_way, false)) continue;
        const Gap gap = gap_between(capsule, obstacle);
        if (gap.normal.y < least_up || gap.distance < -capsule.radius) obstacle.solid = false;
    }
    std::erase_if(solids, [](const Obstacle& obstacle) { return !obstacle.solid; });
    return solids;
}

std::optional<Vec3> fit_near(Scene& scene, Vec3 feet, double reach) {
    return fit_among(scene, feet, reach, Firmness::loose);
}

bool can_pass(Scene& scene, Vec3 from, Vec3 to, const Node& vehicle) {
    constexpr double share_of_radius = 0.9;
    const Capsule ball = ball_at(from, scene.character.radius * share_of_radius);
    const Bounds region = expanded(merged({from, from}, {to, to}), ball.radius);
    return std::ranges::none_of(Walls(scene, from, &vehicle).near(region), [&](const Obstacle& wall) {
        return !wall.one_way && sweep(ball, to - from, wall).has_value();
    });
}

std::optional<Vec3> free_spot(Scene& scene, Vec3 feet, const Node* vehicle) {
    const CharacterDef& rules = scene.character;
    if (const auto spot = fit_near(scene, feet, rules.radius)) return spot;
    const Vec3 middle = feet + up_axis * (rules.height / 2);
    return search_among_walls(scene, middle, vehicle, [&](const Walls& walls) -> std::optional<Vec3> {
        // Where a wall runs through the capsule, its middle says which side it is on.
        Capsule probe = scene.capsule_at(feet);
        const auto runs_through = [&](const Obstacle& wall) {
            return !wall.one_way && gap_between(probe, wall).distance < graze - rules.radius;
        };
        if (std::ranges::any_of(walls.near(bounds_of(probe)), runs_through)) probe = ball_at(middle, rules.radius);

        for (const Firmness least : {Firmness::loose, Firmness::fixed}) {
            const auto fit = [&](Vec3 offset) {
                const std::optional<Vec3> spot = fit_among(scene, feet + offset, rules.radius, least);
                return spot ? std::optional(*spot - feet) : std::nullopt;
            };
            if (const auto offset = nearest_fit(walls, probe, rules.plane, fit)) return feet + *offset;
        }
        return std::nullopt;
    });
}

bool is_embedded(const Physics& physics, const Node& body) {
    return physics.is_in_fixed(body.body, {}, std::max(physics.inner_radius(body.body) / 4, 2 * resting_depth),
                               body.def->plane);
}

bool free_body(Scene& scene, Node& body) {
    Physics& physics = *scene.physics;
    const Vec3 centre = centre_of(body);
    const double radius = physics.inner_radius(body.body);
    const auto way_out = search_among_walls(scene, centre, nullptr, [&](const Walls& walls) -> std::optional<Vec3> {
        // If it fits nowhere as it is turned, the physics can do the rest.
        for (const double depth : {2 * resting_depth, radius / 2}) {
            const auto fit = [&](Vec3 offset) {
                return physics.is_in_fixed(body.body, offset, depth, body.def->plane) ? std::nullopt
                                                                                      : std::optional(offset);
            };
            if (const auto offset = nearest_fit(walls, ball_at(centre, radius), body.def->plane, fit)) return offset;
        }
        return std::nullopt;
    });
    if (!way_out) return false;
    scene.move(body, {body.pose.position + *way_out, body.pose.rotation});
    physics.set_pose(body.body, body.pose);
    physics.keep_awake(body.body);
    return true;
}

}  // namespace helipad::sim
