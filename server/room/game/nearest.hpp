#pragma once

#include "server/script/visibility.hpp"
#include "server/sim/world/world.hpp"

// As World::find_seat and World::grab without an entity, but they skip what is hidden from the character.
namespace helipad::room {

sim::SeatChoice find_nearest_seat(sim::World& world, const script::Visibility& visibility, sim::EntityId character);
sim::GrabResult grab_nearest(sim::World& world, const script::Visibility& visibility, sim::EntityId character);

}  // namespace helipad::room
