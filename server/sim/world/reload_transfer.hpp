#pragma once

#include <functional>

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// Maps an entity of the old world to the same entity in the new one, or to null if it is gone.
using EntityMapper = std::function<SimEntity*(const SimEntity& old)>;

// Puts a character where `old` was in the world before a reload: on the same deck or in the same seat, if that is
// still there. A vehicle that it sits in comes along.
void transfer_character(const EntityStore& old_store, const SimEntity& old, EntityStore& store, SimEntity& character,
                        const EntityMapper& find);

}  // namespace helipad::sim
