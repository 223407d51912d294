#pragma once

#include <vector>

#include "server/formats/tiled/fields.hpp"
#include "server/formats/tiled/model.hpp"

namespace helipad::formats::tiled {

// A tile layer's data or chunks, from any encoding and compression. Throws InputError.
std::vector<CellBlock> read_cells(const Fields& layer, bool infinite, Budget& budget);

}  // namespace helipad::formats::tiled
