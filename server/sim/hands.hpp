#pragma once

#include <optional>

#include "server/sim/input.hpp"
#include "server/sim/probe.hpp"
#include "server/sim/scene.hpp"

// What characters hold. It rides its holder, and touches nothing.
namespace helipad::sim {

// Without an item, takes the nearest in reach that is free.
GrabResult pick_up(Scene& scene, Probe& probe, Node& character, std::optional<EntityId> item);
// The character must hold something. A crate goes on as fast as the character went, and anything else stays put.
void put_down(Scene& scene, Node& character);
// Call when the characters have moved.
void follow_hands(Scene& scene);

}  // namespace helipad::sim
