// Characters that appear or are put somewhere.
#include <utility>

#include "server/sim/characters.hpp"
#include "server/sim/mover.hpp"
#include "server/sim/planar.hpp"

namespace helipad::sim {
namespace {

// What is solid around a newcomer. Of what is one-way, only that which its feet are on or have barely sunk into.
void find_footing(Scene& scene, Vec3 feet, std::vector<Obstacle>& obstacles) {
    constexpr double least_up = 0.65;
    const Capsule capsule = scene.capsule_at(feet);
    const Bounds region = expanded(bounds_of(capsule), capsule.height + scene.character.step_height);
    scene.find_obstacles(region, obstacles);
    split_meshes(obstacles, region);
    for (Obstacle& obstacle : obstacles) {
        if (!std::exchange(obstacle.one_way, false)) continue;
        const Gap gap = gap_between(capsule, obstacle);
        if (gap.normal.y < least_up || gap.distance < -capsule.radius) obstacle.solid = false;
    }
    std::erase_if(obstacles, [](const Obstacle& obstacle) { return !obstacle.solid; });
}

}  // namespace

Node& add_walker(Scene& scene, EntityId id, std::string name, std::string data) {
    const Shape shape{.type = ShapeType::capsule, .radius = scene.character.radius, .height = scene.character.height};
    EntityDef def{.name = std::move(name), .kind = Kind::character, .shape = shape, .data = std::move(data)};
    return scene.add(id, std::make_shared<const EntityDef>(std::move(def)), Role::walker, {});
}

void stand_at(Scene& scene, Node& character, Vec3 feet, double yaw) {
    constexpr int most_storeys = 16;
    constexpr double right_below = 0.02;
    const CharacterDef& rules = scene.character;
    character.stance = Stance::airborne;
    character.carrier = EntityId::none;
    if (rules.plane) {
        feet = onto(rules.plane, feet);
        yaw = yaw_along_wall(*rules.plane, std::sin(yaw - rules.plane->yaw) < graze);
    }
    std::vector<Obstacle> obstacles;
    for (int storey = 0; storey < most_storeys; ++storey) {
        find_footing(scene, feet, obstacles);
        Mover mover(rules, obstacles, feet);
        mover.make_room(2 * rules.radius);
        // What it cannot step out of, it is put on top of.
        const auto enclosing = std::ranges::find_if(
            obstacles, [&](const Obstacle& obstacle) { return mover.gap_to(obstacle).distance < -max_overlap; });
        if (enclosing != obstacles.end()) {
            const Bounds box = enclosing->facet != nullptr ? bounds_of(*enclosing->facet, enclosing->pose)
                                                           : bounds_of(*enclosing->shape, enclosing->pose);
            feet.y = std::max(feet.y, box.max.y);
            continue;
        }
        if (const auto floor = mover.settle(right_below)) {
            character.stance = Stance::grounded;
            character.carrier = carrier_of(*floor->obstacle);
        }
        feet = mover.feet();
        break;
    }
    Walker& walker = *character.walker;
    walker = {.steer = walker.steer, .camera = walker.camera, .yaw = yaw};
    character.pose = character.previous = {feet, yaw_rotation(yaw)};
    const Node* deck = scene.find(character.carrier);
    character.velocity = deck != nullptr ? deck->velocity_at(feet) : Vec3{};
    character.own_velocity = character.spin = {};
    scene.moved(character);
}

}  // namespace helipad::sim
