#pragma once

#include "server/formats/tiled/objects.hpp"

namespace helipad::formats::tiled {

// Adds it to the level, whose plane must be set, as what its role says or else as skipped.
void add_thing(const Thing& thing, Vec2 tile_size, Budget& budget, Level& level);

}  // namespace helipad::formats::tiled
