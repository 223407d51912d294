#pragma once

#include <optional>
#include <variant>

#include "protocol/helipad.pb.h"
#include "server/room/game/refusal.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::room {

std::optional<Refusal> validate_tile_query(const v1::TileQuery& query);

// For a query that has passed validate_tile_query().
std::variant<v1::TileAnswer, Refusal> answer_tile_query(const v1::TileQuery& query, const sim::World& world);

}  // namespace helipad::room
