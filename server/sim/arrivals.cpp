// Characters that appear or are put somewhere.
#include <utility>

#include "server/sim/characters.hpp"
#include "server/sim/free_space.hpp"
#include "server/sim/mover.hpp"
#include "server/sim/planar.hpp"

namespace helipad::sim {
namespace {

void come_to_stand(Scene& scene, Node& character, Vec3 feet, double yaw) {
    constexpr double right_below = 0.02;
    const CharacterDef& rules = scene.character;
    if (rules.plane) yaw = yaw_along_wall(*rules.plane, std::sin(yaw - rules.plane->yaw) < graze);
    std::vector<Obstacle> obstacles = solids_around(scene, feet);
    Mover mover(rules, obstacles, feet);
    const auto floor = mover.settle(right_below);
    feet = mover.feet();
    character.stance = floor ? Stance::grounded : Stance::airborne;
    character.carrier = floor ? carrier_of(*floor->obstacle) : EntityId::none;
    Walker& walker = *character.walker;
    walker = {.steer = walker.steer, .camera = walker.camera, .yaw = yaw};
    character.previous = {feet, yaw_rotation(yaw)};
    character.own_velocity = {};
    const Node* deck = scene.find(character.carrier);
    scene.move(character, character.previous, {deck != nullptr ? deck->velocity_at(feet) : Vec3{}, {}});
}

Vec3 on_top(Scene& scene, Vec3 feet) {
    constexpr int most_storeys = 16;
    for (int storey = 0; storey < most_storeys; ++storey) {
        const std::vector<Obstacle> obstacles = solids_around(scene, feet);
        const auto enclosing = std::ranges::find_if(obstacles, [&](const Obstacle& obstacle) {
            return gap_between(scene.capsule_at(feet), obstacle).distance < -max_overlap;
        });
        if (enclosing == obstacles.end()) break;
        const Bounds box = enclosing->facet != nullptr ? bounds_of(*enclosing->facet, enclosing->pose)
                                                       : bounds_of(*enclosing->shape, enclosing->pose);
        feet.y = std::max(feet.y, box.max.y);
    }
    return feet;
}

bool is_over_something(Scene& scene, Vec3 feet) {
    constexpr double depth = 100;
    const Capsule capsule = scene.capsule_at(feet);
    Bounds column = bounds_of(capsule);
    column.min.y -= depth;
    std::vector<Obstacle> below;
    scene.find_obstacles(column, below);
    return std::ranges::any_of(below, [&](const Obstacle& obstacle) {
        return obstacle.solid && sweep(capsule, up_axis * -depth, obstacle).has_value();
    });
}

}  // namespace

Node& add_walker(Scene& scene, EntityId id, std::string name, std::string data) {
    const Shape shape{.type = ShapeType::capsule, .radius = scene.character.radius, .height = scene.character.height};
    EntityDef def{.name = std::move(name), .kind = Kind::character, .shape = shape, .data = std::move(data)};
    return scene.add(id, std::make_shared<const EntityDef>(std::move(def)), Role::walker, {});
}

void stand_at(Scene& scene, Node& character, Vec3 feet, double yaw) {
    feet = onto(scene.character.plane, feet);
    const std::optional<Vec3> spot = free_spot(scene, feet);
    come_to_stand(scene, character, spot.value_or(feet), yaw);
    character.walker->trapped = !spot;
}

void appear_at(Scene& scene, Node& character, Vec3 feet, double yaw) {
    feet = onto(scene.character.plane, feet);
    const std::optional<Vec3> spot = free_spot(scene, feet);
    const bool usable = spot && (distance(*spot, feet) <= scene.character.radius || is_over_something(scene, *spot));
    come_to_stand(scene, character, usable ? *spot : on_top(scene, feet), yaw);
}

}  // namespace helipad::sim
