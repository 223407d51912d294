#include "server/sim/platform_sweep.hpp"

#include <optional>
#include <vector>

#include "server/sim/bodies.hpp"
#include "server/sim/planar.hpp"

namespace helipad::sim {
namespace {

// Within one step, the solver keeps a body on its side of a platform that goes no further than this.
constexpr double least_travel = 0.1;
constexpr double point_radius = 0.001;

Capsule point_at(Vec3 point) {
    return ball_at(point, point_radius);
}

// Where a body's centre went into a platform, as that stands now.
struct Crossing {
    Vec3 point;
    Vec3 normal;
};

// Where the body's centre was, as the platform sees it, after that share of the step.
Vec3 seen_from(const Node& platform, const Node& body, double share) {
    const Pose then{lerp(platform.previous.position, platform.pose.position, share),
                    rotation_from_vector(platform.turn() * share) * platform.previous.rotation};
    return platform.pose * (inverse(then) * lerp(centre_of(body, body.previous), centre_of(body), share));
}

std::optional<Crossing> first_crossing(const Node& platform, Vec3 from, Vec3 to) {
    std::optional<Impact> first;
    const auto try_piece = [&](const Node& piece) {
        if (!piece.solid() || piece.def->one_way) return;
        const auto impact = sweep(point_at(from), to - from, piece.def->shape, piece.pose);
        if (impact && (!first || impact->fraction < first->fraction)) first = impact;
    };
    try_piece(platform);
    for (const Node* part : platform.pieces) try_piece(*part);
    if (!first || first->gap.distance < -point_radius) return std::nullopt;
    return Crossing{first->gap.point, first->gap.normal};
}

std::optional<Crossing> find_crossing(const Node& platform, const Node& body) {
    constexpr double most_turn = 0.2;  // radians, within which an arc is as good as its chord
    const int chords = 1 + static_cast<int>(length(platform.turn()) / most_turn);
    Vec3 from = seen_from(platform, body, 0);
    for (int chord = 1; chord <= chords; ++chord) {
        const Vec3 to = seen_from(platform, body, static_cast<double>(chord) / chords);
        if (distance(from, to) > graze)
            if (const auto crossing = first_crossing(platform, from, to)) return crossing;
        from = to;
    }
    return std::nullopt;
}

bool is_obstructed(Scene& scene, const Node& platform, Vec3 from, Vec3 to) {
    std::vector<Obstacle> near;
    scene.find_obstacles(expanded(merged({from, from}, {to, to}), point_radius), near);
    return std::ranges::any_of(near, [&](const Obstacle& wall) {
        return wall.solid && firmness_of(wall) != Firmness::loose &&
               (wall.node == nullptr || wall.node->whole != &platform) &&
               sweep(point_at(from), to - from, wall).has_value();
    });
}

// How far it extends from its centre.
double extent_along(const Node& body, Vec3 direction) {
    return reach_along(body.def->shape, inverse(body.pose.rotation) * direction) -
           dot(centre_of(body) - body.pose.position, direction);
}

void push_ahead(Scene& scene, const Node& platform, Node& body, const Crossing& crossing) {
    const Vec3 normal = crossing.normal;
    const Vec3 centre = centre_of(body);
    const Vec3 shift = along(body.def->plane, crossing.point + normal * extent_along(body, -normal) - centre);
    constexpr double least_share = 0.5;  // of the push, that must lie in the body's plane
    if (length(along(body.def->plane, normal)) < least_share) return;
    // With no room there it is squeezed, and the platform passes through it.
    const Vec3 way = normalized(along(body.def->plane, normal));
    if (is_obstructed(scene, platform, centre, centre + shift) ||
        is_obstructed(scene, platform, centre + shift, centre + shift + way * extent_along(body, way))) {
        return;
    }
    Loose& state = scene.edit_body(body);
    state.resting = false;
    state.clearance = Clearance::unchecked;
    const double lacking = std::max(dot(platform.velocity_at(crossing.point) - body.velocity, normal), 0.0);
    set_body_state(scene, body, {body.pose.position + shift, body.pose.rotation}, nullptr,
                   {at_most(body.velocity + normal * lacking, max_speed), body.spin});
    scene.physics->set_pose(body.body, body.pose);
    scene.physics->keep_awake(body.body);
}

}  // namespace

void sweep_platforms(Scene& scene) {
    std::vector<Obstacle> near;
    for (const Node* platform : scene.all(Role::driven)) {
        if (platform->body == BodyId::none) continue;
        const double arm = distance(platform->bounds.min, platform->bounds.max) / 2 +
                           distance(platform->pose.position, lerp(platform->bounds.min, platform->bounds.max, 0.5));
        const double travel =
            distance(platform->previous.position, platform->pose.position) + length(platform->turn()) * arm;
        if (travel <= least_travel) continue;
        scene.find_obstacles(expanded(platform->bounds, travel), near);
        for (const Obstacle& obstacle : near) {
            Node* const body = obstacle.node;
            if (body == nullptr || !body->loose || body->body == BodyId::none ||
                body->loose->clearance == Clearance::trapped ||
                std::ranges::count(body->loose->passing, platform->id) > 0) {
                continue;
            }
            if (const auto crossing = find_crossing(*platform, *body)) push_ahead(scene, *platform, *body, *crossing);
        }
    }
}

}  // namespace helipad::sim
