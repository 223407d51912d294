#pragma once

#include <vector>

#include "server/sim/physics.hpp"

// Tiles as colliders.
namespace helipad::sim {

// A rectangle of like tiles.
struct TileBlock {
    Shape shape;
    Pose pose;
    bool solid = false;
    bool climbable = false;
};

struct TerrainChunk {
    const TileLayer* layer = nullptr;
    std::vector<TileBlock> blocks;
    BodyId body = BodyId::none;
};

// Covers the chunk's solid and climbable tiles with few blocks.
std::vector<TileBlock> blocks_of(const TileLayer& layer, Cell chunk);
// Whether a contact is with a face that the next solid tile hides. Its normal points out of the tiles.
bool is_seam(const TileLayer& layer, Vec3 point, Vec3 normal);

}  // namespace helipad::sim
