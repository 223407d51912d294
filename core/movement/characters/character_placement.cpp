// Creating, spawning and placing characters.
#include <utility>

#include "core/movement/characters/character_movement.hpp"
#include "core/movement/collision/capsule_sweeper.hpp"
#include "core/movement/collision/free_space.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {
namespace {

void set_standing(EntityStore& store, SimEntity& character, Vec3 feet, double yaw, std::optional<double> height = {}) {
    constexpr double right_below = 0.02;
    const CharacterDef& config = store.character;
    if (config.plane) yaw = yaw_along_wall(*config.plane, std::sin(yaw - config.plane->yaw) < sweep_tolerance);
    std::vector<Obstacle> obstacles = solids_around(store, feet);
    CapsuleSweeper sweeper(config, obstacles, feet);
    if (height) sweeper.set_height(*height);
    const auto floor = sweeper.snap_to_floor(right_below);
    feet = sweeper.feet();
    character.stance = floor ? Stance::grounded : Stance::airborne;
    character.carrier = floor ? carrier_of(*floor->obstacle) : EntityId::none;
    CharacterState& character_state = *character.character_state;
    character_state = {.steer = character_state.steer,
                       .camera = character_state.camera,
                       .buttons = character_state.buttons,
                       .yaw = yaw};
    reset_controlled_movement(store, character);
    if (height) character.controller->height = *height;
    character.previous_pose = {feet, yaw_rotation(yaw)};
    character.own_velocity = {};
    const SimEntity* deck = store.find(character.carrier);
    store.move(character, character.previous_pose, {deck != nullptr ? deck->velocity_at(feet) : Vec3{}, {}});
}

// One that crouches may be where it could not stand.
bool place_crouching(EntityStore& store, SimEntity& character, Vec3 feet, double yaw) {
    const double height = height_of(character);
    const auto spot = height < store.character.height ? find_fit_at_height(store, feet, height) : std::nullopt;
    if (spot) set_standing(store, character, *spot, yaw, height);
    return spot.has_value();
}

Vec3 lift_above_solids(EntityStore& store, Vec3 feet) {
    constexpr int most_storeys = 16;
    for (int storey = 0; storey < most_storeys; ++storey) {
        const std::vector<Obstacle> obstacles = solids_around(store, feet);
        const auto enclosing = std::ranges::find_if(obstacles, [&](const Obstacle& obstacle) {
            return gap_between(store.capsule_at(feet), obstacle).distance < -max_overlap;
        });
        if (enclosing == obstacles.end()) break;
        const Bounds box = enclosing->facet != nullptr ? bounds_of(*enclosing->facet, enclosing->pose)
                                                       : bounds_of(*enclosing->shape, enclosing->pose);
        feet.y = std::max(feet.y, box.max.y);
    }
    return feet;
}

bool has_ground_below(EntityStore& store, Vec3 feet) {
    constexpr double depth = 100;
    const Capsule capsule = store.capsule_at(feet);
    Bounds column = bounds_of(capsule);
    column.min.y -= depth;
    std::vector<Obstacle> below;
    store.find_obstacles(column, store.character.filter, below);
    return std::ranges::any_of(below, [&](const Obstacle& obstacle) {
        return obstacle.solid && sweep(capsule, up_axis * -depth, obstacle).has_value();
    });
}

}  // namespace

SimEntity& create_character(EntityStore& store, EntityId id, EntityDef def) {
    def.kind = EntityKind::character;
    def.shape = {.type = ShapeType::capsule, .radius = store.character.radius, .height = store.character.height};
    def.filter = store.character.filter;
    def.controller = store.character.controller;
    return store.add(id, std::make_shared<const EntityDef>(std::move(def)), MoveType::character, {});
}

void reset_controlled_movement(const EntityStore& store, SimEntity& character) {
    if (!character.controller) return;
    ControllerStatus& status = *character.controller;
    status = {.state = status.state, .fallback_ticks = status.fallback_ticks, .height = store.character.height};
}

void restore_height(const EntityStore& store, SimEntity& character, double height) {
    if (character.controller)
        character.controller->height = std::max(2 * store.character.radius, std::min(height, store.character.height));
}

void place_character(EntityStore& store, SimEntity& character, Vec3 feet, double yaw) {
    feet = snap_to_wall(store.character.plane, feet);
    if (place_crouching(store, character, feet, yaw)) return;
    const std::optional<Vec3> spot = find_free_spot(store, feet);
    set_standing(store, character, spot.value_or(feet), yaw);
    character.character_state->trapped = !spot;
}

void spawn_character(EntityStore& store, SimEntity& character, Vec3 feet, double yaw) {
    feet = snap_to_wall(store.character.plane, feet);
    if (place_crouching(store, character, feet, yaw)) return;
    const std::optional<Vec3> spot = find_free_spot(store, feet);
    const bool usable = spot && (distance(*spot, feet) <= store.character.radius || has_ground_below(store, *spot));
    set_standing(store, character, usable ? *spot : lift_above_solids(store, feet), yaw);
}

}  // namespace helipad::sim
