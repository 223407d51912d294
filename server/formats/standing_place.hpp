#pragma once

#include <optional>

#include "server/sim/definition.hpp"

namespace helipad::formats {

// Where to put a character's feet: on something fixed and broad, with headroom, and with much else in reach. Of a
// large world only a part is searched.
std::optional<Vec3> find_standing_place(const sim::WorldDef& world);

// Whether there is room for a character there, with something to stand on not far below.
bool can_stand_at(const sim::WorldDef& world, Vec3 feet);

}  // namespace helipad::formats
