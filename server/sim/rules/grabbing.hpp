#pragma once

#include <optional>

#include "core/movement/entities/entity_store.hpp"
#include "core/movement/entities/input.hpp"
#include "server/sim/rules/scene_query.hpp"

// Grabbing and dropping items. A held item follows its holder, and collides with nothing.
namespace helipad::sim {

// Without an item, takes the nearest in reach that is free.
GrabResult grab_item(EntityStore& store, SceneQuery& query, SimEntity& character, std::optional<EntityId> item);
// The character must hold something. A crate goes on as fast as the character went, and anything else stays put.
void drop_item(EntityStore& store, SimEntity& character);
// Call when the characters have moved.
void update_held_items(EntityStore& store);

}  // namespace helipad::sim
