#pragma once

#include <cstdint>
#include <vector>

#include "server/geometry/spatial_index.hpp"
#include "server/sim/node.hpp"
#include "server/sim/terrain.hpp"

namespace helipad::sim {

// One convex thing near a character.
struct Obstacle {
    const Shape* shape = nullptr;
    Pose pose;             // after this tick's move
    Node* node = nullptr;  // null for tiles
    bool solid = false;
    bool climbable = false;
    bool top_only = false;  // a ladder that is solid because the character is above it
    Vec3 travel;            // in this tick, where the character is
};

// Finds by place what characters can touch.
class ObstacleIndex {
public:
    void clear();
    // The node and its parts, with the room that they swept in the last `seconds`.
    void add(Node& whole, double seconds);
    void add(const TileBlock& block);
    void build();

    void find(const Bounds& region, std::vector<Obstacle>& found);

private:
    static constexpr double cell_size = 4;

    struct Item {
        Node* node;
        const TileBlock* block;
    };

    SpatialIndex index_{cell_size};
    std::vector<Item> items_;
    std::vector<Bounds> boxes_;
    std::vector<std::uint32_t> hits_;
};

}  // namespace helipad::sim
