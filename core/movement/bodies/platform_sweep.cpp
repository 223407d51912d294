#include "core/movement/bodies/platform_sweep.hpp"

#include <optional>
#include <vector>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/bodies/joints.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {
namespace {

// Within one step, the solver keeps a body on its side of a platform that goes no further than this.
constexpr double min_sweep_travel = 0.1;
constexpr double point_radius = 0.001;

Capsule point_at(Vec3 point) {
    return sphere_at(point, point_radius);
}

// Where a body's centre went into a platform, as that stands now.
struct PlatformCrossing {
    Vec3 point;
    Vec3 normal;
};

// Where the body's centre was, as the platform sees it, after that share of the step.
Vec3 centre_in_platform_frame(const SimEntity& platform, const SimEntity& body, double share) {
    const Pose then{lerp(platform.previous_pose.position, platform.pose.position, share),
                    rotation_from_vector(platform.rotation_delta() * share) * platform.previous_pose.rotation};
    return platform.pose * (inverse(then) * lerp(centre_of(body, body.previous_pose), centre_of(body), share));
}

std::optional<PlatformCrossing> first_crossing(const SimEntity& platform, Vec3 from, Vec3 to) {
    std::optional<SweepHit> first;
    const auto try_piece = [&](const SimEntity& piece) {
        if (!piece.solid() || piece.def->one_way) return;
        const auto impact = sweep(point_at(from), to - from, piece.def->shape, piece.pose);
        if (impact && (!first || impact->fraction < first->fraction)) first = impact;
    };
    try_piece(platform);
    for (const SimEntity* part : platform.children) try_piece(*part);
    if (!first || first->gap.distance < -point_radius) return std::nullopt;
    return PlatformCrossing{first->gap.point, first->gap.normal};
}

std::optional<PlatformCrossing> find_crossing(const SimEntity& platform, const SimEntity& body) {
    constexpr double most_turn = 0.2;  // radians, within which an arc is as good as its chord
    const int chords = 1 + static_cast<int>(length(platform.rotation_delta()) / most_turn);
    Vec3 from = centre_in_platform_frame(platform, body, 0);
    for (int chord = 1; chord <= chords; ++chord) {
        const Vec3 to = centre_in_platform_frame(platform, body, static_cast<double>(chord) / chords);
        if (distance(from, to) > sweep_tolerance)
            if (const auto crossing = first_crossing(platform, from, to)) return crossing;
        from = to;
    }
    return std::nullopt;
}

bool is_obstructed(EntityStore& store, const SimEntity& platform, Vec3 from, Vec3 to) {
    std::vector<Obstacle> near;
    store.find_obstacles(expanded(merged({from, from}, {to, to}), point_radius), near);
    return std::ranges::any_of(near, [&](const Obstacle& wall) {
        return wall.solid && squeeze_priority_of(wall) != SqueezePriority::dynamic &&
               (wall.entity == nullptr || wall.entity->root != &platform) &&
               sweep(point_at(from), to - from, wall).has_value();
    });
}

// How far it extends from its centre.
double extent_along(const SimEntity& body, Vec3 direction) {
    return support_distance(body.def->shape, inverse(body.pose.rotation) * direction) -
           dot(centre_of(body) - body.pose.position, direction);
}

void push_ahead(EntityStore& store, const SimEntity& platform, SimEntity& body, const PlatformCrossing& crossing) {
    const Vec3 normal = crossing.normal;
    const Vec3 centre = centre_of(body);
    const Vec3 shift = along_plane(body.def->plane, crossing.point + normal * extent_along(body, -normal) - centre);
    constexpr double least_share = 0.5;  // of the push, that must lie in the body's plane
    if (length(along_plane(body.def->plane, normal)) < least_share) return;
    // With no room there it is squeezed, and the platform passes through it.
    const Vec3 way = normalized(along_plane(body.def->plane, normal));
    if (is_obstructed(store, platform, centre, centre + shift) ||
        is_obstructed(store, platform, centre + shift, centre + shift + way * extent_along(body, way))) {
        return;
    }
    DynamicState& state = store.edit_body(body);
    state.resting = false;
    state.overlap_state = OverlapState::unchecked;
    const double lacking = std::max(dot(platform.velocity_at(crossing.point) - body.velocity, normal), 0.0);
    set_body_state(store, body, {body.pose.position + shift, body.pose.rotation}, nullptr,
                   {clamp_length(body.velocity + normal * lacking, max_speed), body.spin});
    store.physics->set_pose(body.body, body.pose);
    store.physics->keep_awake(body.body);
}

}  // namespace

void sweep_platforms(EntityStore& store) {
    std::vector<Obstacle> near;
    for (const SimEntity* platform : store.all(MoveType::kinematic)) {
        if (platform->body == BodyId::none) continue;
        const double arm = distance(platform->bounds.min, platform->bounds.max) / 2 +
                           distance(platform->pose.position, lerp(platform->bounds.min, platform->bounds.max, 0.5));
        const double travel = distance(platform->previous_pose.position, platform->pose.position) +
                              length(platform->rotation_delta()) * arm;
        if (travel <= min_sweep_travel) continue;
        store.find_obstacles(expanded(platform->bounds, travel), platform->def->filter, near);
        for (const Obstacle& obstacle : near) {
            SimEntity* const body = obstacle.entity;
            if (body == nullptr || !body->dynamic || body->body == BodyId::none ||
                body->dynamic->overlap_state == OverlapState::trapped ||
                std::ranges::count(body->dynamic->passing_through, platform->id) > 0 ||
                are_joined(store, *platform, *body)) {
                continue;
            }
            if (const auto crossing = find_crossing(*platform, *body)) push_ahead(store, *platform, *body, *crossing);
        }
    }
}

}  // namespace helipad::sim
