#pragma once

#include "core/math/tile_layer.hpp"

// Finds the contacts that are with a face or an edge which other tiles hide. Normals point out of the tiles.
namespace helipad::sim {

// Whether a contact with whole cells is with a face that the next solid cell hides.
bool is_seam(const TileLayer& layer, Vec3 point, Vec3 normal);
// Likewise for any tiles, but only along the way that a body slides there, or else up and down.
bool is_polygon_seam(const TileLayer& layer, Vec3 point, Vec3 normal, Vec3 velocity);
// Whether something solid lies right in front of a point on a surface. What is one-way hides nothing.
bool is_covered(const TileLayer& layer, Vec3 point, Vec3 normal);

}  // namespace helipad::sim
