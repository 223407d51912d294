#pragma once

#include <string_view>

#include "server/sim/definition.hpp"

namespace helipad::storage {

// What Game::spawn takes: an entity's world-file keys, or a template's name and a pose. Throws InputError.
sim::EntityDef make_entity(std::string_view recipe, const sim::WorldDef& world);

}  // namespace helipad::storage
