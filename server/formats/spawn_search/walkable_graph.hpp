#pragma once

#include <optional>
#include <vector>

#include "server/formats/spawn_search/column_grid.hpp"
#include "server/sim/world/world_def.hpp"

namespace helipad::formats {

// The best place in the grid for a character to spawn. In a side-scroller, which has one row of columns, it is towards
// the left.
std::optional<Vec3> best_spawn_position(const ColumnGrid& grid, std::vector<ColumnGrid::OpenSpan> spans,
                                        const sim::CharacterDef& character, double gravity);

}  // namespace helipad::formats
