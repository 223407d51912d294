#pragma once

#include "server/script/visibility.hpp"
#include "server/sim/world/world.hpp"

// As World::ride and World::grab without an entity, but they skip what is hidden from the character.
namespace helipad::room {

sim::RideResult ride_nearest(sim::World& world, const script::Visibility& visibility, sim::EntityId character);
sim::GrabResult grab_nearest(sim::World& world, const script::Visibility& visibility, sim::EntityId character);

}  // namespace helipad::room
