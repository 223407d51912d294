#pragma once

#include <optional>
#include <vector>

#include "server/sim/world/world_def.hpp"

namespace helipad::formats {

// Finds a position for a character's feet: on wide, static ground with headroom, from which much of the level can be
// reached. Only part of a large world is searched.
std::optional<Vec3> find_spawn_position(const sim::WorldDef& world);

// Whether there is room for a character there, with something to stand on not far below.
bool can_stand_at(const sim::WorldDef& world, Vec3 feet);

// Those of the first spawn points that have nothing under them, at any depth.
std::vector<Vec3> starts_without_ground(const sim::WorldDef& world);

}  // namespace helipad::formats
