#include "server/sim/seats.hpp"

#include <tuple>
#include <vector>

#include "server/sim/free_space.hpp"
#include "server/sim/mover.hpp"
#include "server/sim/planar.hpp"
#include "server/sim/reach.hpp"

namespace helipad::sim {
namespace {

std::optional<std::uint32_t> free_seat(const Node& vehicle) {
    const auto found = std::ranges::find(vehicle.sitters, EntityId::none);
    if (found == vehicle.sitters.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - vehicle.sitters.begin());
}

bool can_reach(Scene& scene, const Node& character, const Node& vehicle) {
    return distance(vehicle.pose.position, character.pose.position) <= scene.character.ride_reach &&
           is_in_sight(scene, character, vehicle);
}

// The nearest in reach with a free seat, or else one without.
Node* nearest_vehicle(Scene& scene, const Node& character) {
    const Vec3 feet = character.pose.position;
    std::vector<Obstacle> near;
    scene.find_obstacles(expanded({feet, feet}, scene.character.ride_reach), near);
    const auto rank = [&](const Node& node) {
        return std::tuple(!free_seat(node), distance(node.pose.position, feet), node.id);
    };
    Node* nearest = nullptr;
    for (const Obstacle& obstacle : near) {
        Node* const node = obstacle.node;
        if (node == nullptr || node->sitters.empty()) continue;
        if ((nearest == nullptr || rank(*node) < rank(*nearest)) && can_reach(scene, character, *node)) nearest = node;
    }
    return nearest;
}

// How far a vehicle and its parts stick out from its centre along a direction.
double extent_along(const Node& vehicle, Quat heading, Vec3 direction) {
    const Pose to_vehicle = inverse(Pose{vehicle.pose.position, heading});
    Bounds box = bounds_of(vehicle.def->shape, to_vehicle * vehicle.pose);
    for (const Node* part : vehicle.pieces)
        if (part->solid()) box = merged(box, bounds_of(part->def->shape, to_vehicle * part->pose));
    return std::max(dot(box.min, direction), dot(box.max, direction));
}

// Where the feet could go, best first: to the right, the left, behind and ahead. On a wall, only its right and left.
std::vector<Vec3> exits_of(const Scene& scene, const Node& vehicle, Vec3 seat) {
    constexpr double clearance = 0.2;
    const std::optional<Plane>& wall = scene.character.plane;
    const Quat heading = yaw_rotation(wall ? wall->yaw : yaw_of(vehicle.pose.rotation));
    const Vec3 base{vehicle.pose.position.x, vehicle.bounds.min.y, vehicle.pose.position.z};
    std::vector<Vec3> exits;
    for (const Vec3 side : {right_axis, -right_axis, -forward_axis, forward_axis}) {
        if (wall && side.x == 0) continue;
        exits.push_back(base +
                        heading * side * (extent_along(vehicle, heading, side) + scene.character.radius + clearance));
    }
    // Beside a ferry there may be only sea, but there is a deck at the seat.
    if (vehicle.whole->role != Role::loose) {
        exits.push_back(seat);
        exits.push_back({seat.x, bounds_of(vehicle.def->shape, vehicle.pose).max.y, seat.z});
    }
    return exits;
}

// Nothing if there is no room, without going through a wall, anywhere near.
std::optional<Vec3> best_exit(Scene& scene, const Node& vehicle, Vec3 seat) {
    const CharacterDef& rules = scene.character;
    const Vec3 centre = onto(rules.plane, centre_of(vehicle));
    const Vec3 half_height = up_axis * (rules.height / 2);
    std::optional<Vec3> in_the_air;
    for (const Vec3 spot : exits_of(scene, vehicle, seat)) {
        const std::optional<Vec3> feet = fit_near(scene, onto(rules.plane, spot), max_overlap);
        if (!feet || !can_pass(scene, centre, *feet + half_height, *vehicle.whole)) continue;
        std::vector<Obstacle> near = solids_around(scene, *feet);
        if (Mover(rules, near, *feet).settle(rules.height)) return feet;
        if (!in_the_air) in_the_air = feet;
    }
    if (in_the_air) return in_the_air;
    const auto roof = fit_near(scene, {centre.x, vehicle.bounds.max.y, centre.z}, max_overlap);
    if (roof && can_pass(scene, centre, *roof + half_height, *vehicle.whole)) return roof;
    return free_spot(scene, centre - half_height, vehicle.whole);
}

}  // namespace

bool is_occupied(const Node& node) {
    return std::ranges::any_of(node.sitters, [](EntityId sitter) { return sitter != EntityId::none; }) ||
           std::ranges::any_of(node.pieces, [](const Node* part) { return is_occupied(*part); });
}

RideResult board(Scene& scene, Node& character, std::optional<EntityId> vehicle) {
    if (character.seat) return RideResult::already_seated;
    Node* const node = vehicle ? scene.find(*vehicle) : nearest_vehicle(scene, character);
    if (!vehicle && node == nullptr) return RideResult::out_of_reach;
    if (node == nullptr || node->sitters.empty() || node->whole->role == Role::held) return RideResult::not_a_vehicle;
    if (!can_reach(scene, character, *node)) return RideResult::out_of_reach;
    const auto seat = free_seat(*node);
    if (!seat) return RideResult::no_free_seat;
    take_seat(scene, character, *node, *seat);
    return RideResult::boarded;
}

void take_seat(Scene& scene, Node& character, Node& vehicle, std::uint32_t seat) {
    scene.set_occupant(vehicle, seat, character.id);
    Walker& walker = *character.walker;
    walker = {.steer = walker.steer, .camera = walker.camera, .vehicle = vehicle.id};
    character.seat = seat;
    character.stance = Stance::seated;
    character.carrier = vehicle.whole->id;
    follow_seat(scene, character);
}

void leave_seat(Scene& scene, Node& character) {
    if (!character.seat) return;
    if (Node* vehicle = scene.find(character.walker->vehicle)) {
        std::ranges::replace(vehicle->sitters, character.id, EntityId::none);
        if (vehicle->loose && character.seat == 0U) scene.edit_body(*vehicle).lift = {};
    }
    *character.walker = {.yaw = yaw_of(character.pose.rotation)};
    character.seat.reset();
    character.stance = Stance::airborne;
    character.carrier = EntityId::none;
}

void step_out(Scene& scene, Node& character) {
    const Node* const vehicle = scene.find(character.walker->vehicle);
    leave_seat(scene, character);
    Walker& walker = *character.walker;
    const std::optional<Plane>& wall = scene.character.plane;
    const Vec3 seat = character.pose.position;
    const std::optional<Vec3> exit = vehicle != nullptr ? best_exit(scene, *vehicle, seat) : seat;
    const Vec3 feet = onto(wall, exit.value_or(seat));
    walker.trapped = !exit;
    character.previous = {feet, yaw_rotation(walker.yaw)};
    Vec3 velocity = character.velocity;
    character.own_velocity = velocity;
    if (vehicle != nullptr) {
        // The deck under the vehicle, or the vehicle that is a deck itself, carries it for the moment.
        const Node& whole = *vehicle->whole;
        const Node* deck = whole.role == Role::driven ? &whole : scene.find(whole.carrier);
        character.own_velocity = deck == &whole ? Vec3{} : whole.own_velocity;
        velocity = character.own_velocity + (deck != nullptr ? deck->velocity_at(feet) : Vec3{});
        character.carrier = deck != nullptr ? deck->id : EntityId::none;
        walker.grace = deck != nullptr ? scene.ticks_in(scene.character.carry_grace) : 0;
    }
    walker.momentum = character.own_velocity = along(wall, character.own_velocity);
    scene.move(character, character.previous, {along(wall, velocity), {}});
}

void follow_seat(Scene& scene, Node& character) {
    const Node* const vehicle = scene.find(character.walker->vehicle);
    if (vehicle == nullptr || !character.seat || *character.seat >= vehicle->def->seats.size()) return;
    const Vec3 seat = vehicle->pose * vehicle->def->seats[*character.seat];
    character.own_velocity = {};
    scene.move(character, {seat, vehicle->pose.rotation}, {vehicle->velocity_at(seat), vehicle->spin});
}

}  // namespace helipad::sim
