#include "core/movement/characters/seats.hpp"

#include <tuple>
#include <vector>

#include "core/movement/characters/character_movement.hpp"
#include "core/movement/collision/capsule_sweeper.hpp"
#include "core/movement/collision/free_space.hpp"
#include "core/movement/collision/line_of_sight.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {
namespace {

std::optional<std::uint32_t> free_seat(const SimEntity& vehicle) {
    const auto found = std::ranges::find(vehicle.occupants, EntityId::none);
    if (found == vehicle.occupants.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - vehicle.occupants.begin());
}

bool can_reach(EntityStore& store, const SimEntity& character, const SimEntity& vehicle) {
    return distance(vehicle.pose.position, character.pose.position) <= store.character.ride_reach &&
           has_line_of_sight(store, character, vehicle);
}

// The nearest in reach with a free seat, or else one without.
SimEntity* nearest_vehicle(EntityStore& store, const SimEntity& character) {
    const Vec3 feet = character.pose.position;
    std::vector<Obstacle> near;
    store.find_obstacles(expanded({feet, feet}, store.character.ride_reach), near);
    const auto rank = [&](const SimEntity& entity) {
        return std::tuple(!free_seat(entity), distance(entity.pose.position, feet), entity.id);
    };
    SimEntity* nearest = nullptr;
    for (const Obstacle& obstacle : near) {
        SimEntity* const entity = obstacle.entity;
        if (entity == nullptr || entity->occupants.empty()) continue;
        if ((nearest == nullptr || rank(*entity) < rank(*nearest)) && can_reach(store, character, *entity))
            nearest = entity;
    }
    return nearest;
}

// How far a vehicle and its parts stick out from its centre along a direction.
double extent_along(const SimEntity& vehicle, Quat heading, Vec3 direction) {
    const Pose to_vehicle = inverse(Pose{vehicle.pose.position, heading});
    Bounds box = bounds_of(vehicle.def->shape, to_vehicle * vehicle.pose);
    for (const SimEntity* part : vehicle.children)
        if (part->solid()) box = merged(box, bounds_of(part->def->shape, to_vehicle * part->pose));
    return std::max(dot(box.min, direction), dot(box.max, direction));
}

// Where the feet could go, best first: to the right, the left, behind and ahead. On a wall, only its right and left.
std::vector<Vec3> exits_of(const EntityStore& store, const SimEntity& vehicle, Vec3 seat) {
    constexpr double clearance = 0.2;
    const std::optional<Plane>& wall = store.character.plane;
    const Quat heading = yaw_rotation(wall ? wall->yaw : yaw_of(vehicle.pose.rotation));
    const Vec3 base{vehicle.pose.position.x, vehicle.bounds.min.y, vehicle.pose.position.z};
    std::vector<Vec3> exits;
    for (const Vec3 side : {right_axis, -right_axis, -forward_axis, forward_axis}) {
        if (wall && side.x == 0) continue;
        exits.push_back(base +
                        heading * side * (extent_along(vehicle, heading, side) + store.character.radius + clearance));
    }
    // Beside a ferry there may be only sea, but there is a deck at the seat.
    if (vehicle.root->move_type != MoveType::dynamic) {
        exits.push_back(seat);
        exits.push_back({seat.x, bounds_of(vehicle.def->shape, vehicle.pose).max.y, seat.z});
    }
    return exits;
}

// Nothing if there is no room, without going through a wall, anywhere near.
std::optional<Vec3> best_exit(EntityStore& store, const SimEntity& vehicle, Vec3 seat) {
    const CharacterDef& config = store.character;
    const Vec3 centre = snap_to_wall(config.plane, centre_of(vehicle));
    const Vec3 half_height = up_axis * (config.height / 2);
    const Vec3 highest_step = up_axis * (0.75 * config.height);
    std::optional<Vec3> in_the_air;
    // The second round finds a floor above the vehicle's own, such as a jetty beside a boat.
    for (const Vec3 lift : {Vec3{}, highest_step}) {
        for (const Vec3 spot : exits_of(store, vehicle, seat)) {
            const std::optional<Vec3> feet = find_fit_near(store, snap_to_wall(config.plane, spot + lift), max_overlap);
            if (!feet || !can_pass(store, centre + lift, *feet + half_height, *vehicle.root)) continue;
            std::vector<Obstacle> near = solids_around(store, *feet);
            if (CapsuleSweeper(config, near, *feet).snap_to_floor(config.height)) return feet;
            if (!in_the_air && lift == Vec3{}) in_the_air = feet;
        }
        if (!in_the_air || !can_pass(store, centre, centre + highest_step, *vehicle.root)) break;
    }
    if (in_the_air) return in_the_air;
    const auto roof = find_fit_near(store, {centre.x, vehicle.bounds.max.y, centre.z}, max_overlap);
    if (roof && can_pass(store, centre, *roof + half_height, *vehicle.root)) return roof;
    return find_free_spot(store, centre - half_height, vehicle.root);
}

}  // namespace

bool is_occupied(const SimEntity& entity) {
    return std::ranges::any_of(entity.occupants, [](EntityId occupant) { return occupant != EntityId::none; }) ||
           std::ranges::any_of(entity.children, [](const SimEntity* part) { return is_occupied(*part); });
}

SeatChoice choose_seat(EntityStore& store, const SimEntity& character, std::optional<EntityId> vehicle) {
    if (character.seat) return {RideResult::already_seated};
    const SimEntity* const entity = vehicle ? store.find(*vehicle) : nearest_vehicle(store, character);
    if (!vehicle && entity == nullptr) return {RideResult::out_of_reach};
    if (entity == nullptr || entity->occupants.empty() || entity->disabled || entity->root->move_type == MoveType::held)
        return {RideResult::not_a_vehicle};
    if (!can_reach(store, character, *entity)) return {RideResult::out_of_reach};
    const auto seat = free_seat(*entity);
    return seat ? SeatChoice{RideResult::boarded, entity->id, *seat} : SeatChoice{RideResult::no_free_seat};
}

void take_seat(EntityStore& store, SimEntity& character, SimEntity& vehicle, std::uint32_t seat) {
    store.set_occupant(vehicle, seat, character.id);
    CharacterState& character_state = *character.character_state;
    character_state = {.steer = character_state.steer,
                       .camera = character_state.camera,
                       .buttons = character_state.buttons,
                       .vehicle = vehicle.id};
    reset_controlled_movement(store, character);
    character.seat = seat;
    character.stance = Stance::seated;
    character.carrier = vehicle.root->id;
    snap_to_seat(store, character);
}

void leave_seat(EntityStore& store, SimEntity& character) {
    if (!character.seat) return;
    if (SimEntity* vehicle = store.find(character.character_state->vehicle)) {
        std::ranges::replace(vehicle->occupants, character.id, EntityId::none);
        if (vehicle->dynamic && character.seat == 0U) store.edit_body(*vehicle).lift = {};
    }
    *character.character_state = {.buttons = character.character_state->buttons,
                                  .yaw = yaw_of(character.pose.rotation)};
    character.seat.reset();
    character.stance = Stance::airborne;
    character.carrier = EntityId::none;
}

void exit_vehicle(EntityStore& store, SimEntity& character) {
    const SimEntity* const vehicle = store.find(character.character_state->vehicle);
    leave_seat(store, character);
    CharacterState& character_state = *character.character_state;
    const std::optional<Plane>& wall = store.character.plane;
    const Vec3 seat = character.pose.position;
    const std::optional<Vec3> exit = vehicle != nullptr ? best_exit(store, *vehicle, seat) : seat;
    const Vec3 feet = snap_to_wall(wall, exit.value_or(seat));
    character_state.trapped = !exit;
    character.previous_pose = {feet, yaw_rotation(character_state.yaw)};
    Vec3 velocity = character.velocity;
    character.own_velocity = velocity;
    if (vehicle != nullptr) {
        // The deck under the vehicle, or the vehicle that is a deck itself, carries it for the moment.
        const SimEntity& root = *vehicle->root;
        const SimEntity* deck = root.move_type == MoveType::kinematic ? &root : store.find(root.carrier);
        character.own_velocity = deck == &root ? Vec3{} : root.own_velocity;
        velocity = character.own_velocity + (deck != nullptr ? deck->velocity_at(feet) : Vec3{});
        character.carrier = deck != nullptr ? deck->id : EntityId::none;
        character_state.grace = deck != nullptr ? store.carry_grace_ticks() : 0;
    }
    character_state.momentum = character.own_velocity = along_plane(wall, character.own_velocity);
    store.move(character, character.previous_pose, {along_plane(wall, velocity), {}});
}

void snap_to_seat(EntityStore& store, SimEntity& character) {
    const SimEntity* const vehicle = store.find(character.character_state->vehicle);
    if (vehicle == nullptr || !character.seat || *character.seat >= vehicle->def->seats.size()) return;
    const Vec3 seat = vehicle->pose * vehicle->def->seats[*character.seat];
    character.own_velocity = {};
    store.move(character, {seat, vehicle->pose.rotation}, {vehicle->velocity_at(seat), vehicle->spin});
}

}  // namespace helipad::sim
