#pragma once

#include <vector>

#include "server/formats/import/tiled/map_model.hpp"

namespace helipad::formats::tiled {

// A tile layer, still without its plane.
LevelLayer build_layer(const TiledMap& map, const TiledLayer& layer, ImportBudget& budget,
                       std::vector<SkippedItem>& skipped);

}  // namespace helipad::formats::tiled
