#pragma once

#include <optional>

#include "server/sim/world/world_def.hpp"

namespace helipad::formats {

// Finds a position for a character's feet: on wide, static ground with headroom, from which much of the level can be
// reached. Only part of a large world is searched.
std::optional<Vec3> find_spawn_position(const sim::WorldDef& world);

// Whether there is room for a character there, with something to stand on not far below.
bool can_stand_at(const sim::WorldDef& world, Vec3 feet);

}  // namespace helipad::formats
