#pragma once

#include <vector>

#include "server/formats/tiled/model.hpp"

namespace helipad::formats::tiled {

// A tile layer, still without its plane.
LevelLayer build_layer(const Map& map, const Layer& layer, Budget& budget, std::vector<Skipped>& skipped);

}  // namespace helipad::formats::tiled
