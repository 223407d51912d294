#pragma once

#include <vector>

#include "server/formats/import/tiled/element_reader.hpp"
#include "server/formats/import/tiled/map_model.hpp"

namespace helipad::formats::tiled {

// A tile layer's data or chunks, from any encoding and compression. Throws InputError.
std::vector<CellBlock> read_cells(const ElementReader& layer, bool infinite, ImportBudget& budget);

}  // namespace helipad::formats::tiled
