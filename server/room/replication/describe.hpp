#pragma once

#include <string>

#include "core/wire/entity_state.hpp"
#include "protocol/helipad.pb.h"
#include "protocol/json.hpp"
#include "server/script/script_system.hpp"
#include "server/sim/world/world.hpp"

// From the simulation's values to the wire's.
namespace helipad::room {

constexpr std::uint32_t wire_id(sim::EntityId id) {
    return static_cast<std::uint32_t>(id);
}

// Sets a message's `data` from JSON that was checked when it entered the server.
template <typename Message>
void set_data(Message& message, const std::string& json) {
    if (!json.empty() && protocol::parse_json(json, *message.mutable_data())) message.clear_data();
}

// Only what is the same for every player.
v1::Welcome describe_world(const sim::WorldDef& def);

v1::Plane describe(const Plane& plane);
v1::Path describe(const Path& path);
v1::TileLayer describe(const TileLayer& layer);
v1::TileChunk describe_chunk(const TileLayer& layer, Cell chunk);
v1::Joint describe(const std::string& name, const sim::Joint& joint);
v1::Event describe(const sim::WorldEvent& event, Tick tick);
v1::Event describe(const script::Notice& notice, Tick tick);
// These two are frequent, and so are written in place.
void describe(const sim::Entity& entity, v1::Description& out);
void describe(const sim::MovementState& state, v1::OwnState& out);

protocol::EntityState to_entity_state(const sim::Entity& entity, const sim::World& world);
// For a JSON snapshot, whose client last saw tick `seen`.
v1::Entity to_wire_entity(const sim::Entity& entity, Tick seen);

}  // namespace helipad::room
