#pragma once

#include "server/formats/import/tiled/object_roles.hpp"

namespace helipad::formats::tiled {

// Adds it to the level, whose plane must be set, according to its role, or else lists it as skipped.
void add_object(const ClassifiedObject& classified, Vec2 tile_size, ImportBudget& budget, ImportedLevel& level);

}  // namespace helipad::formats::tiled
