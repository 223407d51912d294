#pragma once

#include "core/math/tile_layer.hpp"

namespace helipad::sim {

// Whether a rigid body's contact with a block of tiles is with an edge or a face that another block hides. The normal
// points into the body, and `sweeping` says that the contact lies ahead on its way.
bool is_hidden_in_layer(const TileLayer& layer, bool whole_cells, Vec3 point, Vec3 normal, Vec3 velocity,
                        bool sweeping);

}  // namespace helipad::sim
