#pragma once

#include <cstdint>
#include <vector>

#include "core/math/spatial_index.hpp"
#include "core/movement/collision/capsule.hpp"
#include "core/movement/collision/tile_blocks.hpp"
#include "core/movement/entities/sim_entity.hpp"

namespace helipad::sim {

// A collider near a character: an entity, a block of tiles or one facet.
struct Obstacle {
    const Shape* shape = nullptr;
    Pose pose;                    // after this tick's move
    SimEntity* entity = nullptr;  // null for tiles
    bool solid = false;
    bool climbable = false;
    bool one_way = false;
    bool top_only = false;         // a ladder that is solid because the character is above it
    bool pushes = true;            // or else it only stands in the way
    Vec3 travel;                   // in this tick, where the character is
    const Facet* facet = nullptr;  // set if the obstacle is one triangle of its mesh
};

inline EntityId entity_id_of(const Obstacle& obstacle) {
    return obstacle.entity != nullptr ? obstacle.entity->id : EntityId::none;
}

inline CollisionFilter filter_of(const Obstacle& obstacle) {
    return obstacle.entity != nullptr ? obstacle.entity->def->filter : CollisionFilter{};
}

inline Gap gap_between(const Capsule& capsule, const Obstacle& obstacle) {
    return obstacle.facet != nullptr ? gap_between(capsule, *obstacle.facet, obstacle.pose)
                                     : gap_between(capsule, *obstacle.shape, obstacle.pose);
}

inline std::optional<SweepHit> sweep(const Capsule& capsule, Vec3 motion, const Obstacle& obstacle) {
    return obstacle.facet != nullptr ? sweep(capsule, motion, *obstacle.facet, obstacle.pose)
                                     : sweep(capsule, motion, *obstacle.shape, obstacle.pose);
}

// Around all that a box passes through on its way.
inline Bounds stretched(const Bounds& box, Vec3 by) {
    return merged(box, {box.min + by, box.max + by});
}

// In the order in which they give way when they squeeze something.
enum class SqueezePriority : std::uint8_t {
    dynamic,  // a crate or a helicopter
    moving,   // a platform that has moved in this tick
    still,    // one that has not, or a fixed thing that can be passed from below
    fixed,    // it never gives way
};

// Null means tiles.
SqueezePriority squeeze_priority_of(const SimEntity* entity);
SqueezePriority squeeze_priority_of(const Obstacle& obstacle);
// What carries a character that stands on it or holds it.
EntityId carrier_of(const Obstacle& obstacle);
// Replaces each mesh with its facets near the region, so that every obstacle is convex.
void split_meshes(std::vector<Obstacle>& obstacles, const Bounds& region);

// A spatial index of what characters can touch.
class ObstacleIndex {
public:
    void clear();
    // The entity and its parts.
    void add(SimEntity& root);
    // As add(), with the volume swept in the last `seconds`. The boxes are fattened, so that small moves need no
    // rebuild.
    void add_moving(SimEntity& root, double seconds);
    void add(const TileBlock& block);
    void build();
    // Call when what add_moving() took has moved. False if it has left its fat box, and the index must be rebuilt.
    [[nodiscard]] bool update_moving(const SimEntity& root, double seconds);

    void find(const Bounds& region, std::vector<Obstacle>& found) const;

private:
    static constexpr double cell_size = 4;

    struct Item {
        SimEntity* entity;
        const TileBlock* block;
    };

    SpatialIndex index_{cell_size};
    std::vector<Item> items_;
    std::vector<Bounds> boxes_;
    std::vector<Bounds> fat_boxes_;  // around the boxes, if they move
    mutable std::vector<std::uint32_t> hits_;
};

}  // namespace helipad::sim
