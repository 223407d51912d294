#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "core/movement/collision/ray_cast.hpp"
#include "server/sim/rules/pose_history.hpp"
#include "server/sim/rules/world_entity_store.hpp"

namespace helipad::sim {

struct RayQuery {
    Vec3 origin, direction;
    double reach = 0;
    bool all = false;                               // or else only the first hit
    std::uint32_t layers = CollisionFilter{}.mask;  // that it can hit
};

// Ray casts, overlap tests and proximity queries, which also find mobs and characters. Its indexes are built on demand.
// WorldApi describes each query.
class SceneQuery {
public:
    explicit SceneQuery(WorldEntityStore& store) : store_(store) {}

    // With `seen`, this and cast_ray() find bodies where that player saw them.
    std::vector<EntityId> characters_near(Vec3 centre, double radius, const SeenWorld* seen = nullptr);
    // Nearest first.
    std::vector<SimEntity*> entities_near(Vec3 centre, double radius);
    // Likewise, and with no wall between.
    std::vector<SimEntity*> within_reach_of(const SimEntity& character, bool (*wanted)(const SimEntity&));
    std::vector<EntityId> overlaps_of(const SimEntity& entity);
    // The characters and moving entities that have touched a piece of a trigger in this tick, some more than once.
    // No character has moved further than `character_travel`.
    std::vector<EntityId> moving_in(const SimEntity& volume, double character_travel);
    std::vector<RayHit> cast_ray(const RayQuery& ray, const SeenWorld* seen = nullptr);
    std::uint64_t take_cost() { return std::exchange(cost_, 0); }

private:
    // What the store's own index of obstacles leaves out.
    struct ExtraIndex {
        SpatialIndex index{8};
        std::vector<SimEntity*> entities;
        std::optional<std::uint64_t> built_at;  // by EntityStore::change_count
    };

    // gather_entities() and gather_all() replace `found_`, and the others append to it.
    void gather_entities(const Bounds& region);
    void gather_characters(const Bounds& region);
    void gather(ExtraIndex& extras, const Bounds& region);
    void gather_all(const Bounds& region);
    void add_found(SimEntity& entity, const Pose& pose, double height);
    // Changes `found_` to what that player saw in the region.
    void rewind(const SeenWorld& seen, const Bounds& region, bool only_characters);

    WorldEntityStore& store_;
    ExtraIndex characters_, non_colliding_;
    std::vector<Obstacle> found_;
    std::deque<Shape> capsules_;  // of the found characters that have another height than usual
    std::vector<std::uint32_t> hits_;
    std::uint64_t cost_ = 0;
};

}  // namespace helipad::sim
