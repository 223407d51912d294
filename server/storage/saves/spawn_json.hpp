#pragma once

#include <string_view>

#include "server/sim/world/world_def.hpp"

namespace helipad::storage {

// What Game::spawn takes: an entity's world-file keys, or a template's name and a pose. Throws InputError.
sim::EntityDef entity_from_spawn_json(std::string_view spawn_json, const sim::WorldDef& world);

}  // namespace helipad::storage
