#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "server/sim/ray_hit.hpp"
#include "server/sim/world_scene.hpp"

namespace helipad::sim {

// Finds what is where, mobs and characters included. It costs nothing until it is asked. See Controls for the queries.
class Probe {
public:
    explicit Probe(WorldScene& scene) : scene_(scene) {}

    std::vector<EntityId> characters_near(Vec3 centre, double radius);
    // Nearest first.
    std::vector<Node*> things_near(Vec3 centre, double radius);
    // Likewise, and with no wall between.
    std::vector<Node*> within_reach_of(const Node& character, bool (*wanted)(const Node&));
    std::vector<EntityId> overlaps_of(const Node& node);
    std::vector<RayHit> cast_ray(Vec3 origin, Vec3 direction, double reach, bool all);
    std::uint64_t take_effort() { return std::exchange(effort_, 0); }

private:
    // What the scene's own index of obstacles leaves out.
    struct Extras {
        SpatialIndex index{8};
        std::vector<Node*> nodes;
        std::optional<std::uint64_t> made_at;  // by Scene::changes
    };

    // The first and the last start `found_` afresh, and the others append to it.
    void gather_things(const Bounds& region);
    void gather_characters(const Bounds& region);
    void gather(Extras& extras, const Bounds& region);
    void gather_all(const Bounds& region);

    WorldScene& scene_;
    Extras characters_, intangibles_;
    std::vector<Obstacle> found_;
    std::vector<std::uint32_t> hits_;
    std::uint64_t effort_ = 0;
};

}  // namespace helipad::sim
