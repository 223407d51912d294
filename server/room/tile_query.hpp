#pragma once

#include <optional>
#include <variant>

#include "protocol/helipad.pb.h"
#include "server/room/game/refusal.hpp"
#include "server/sim/world.hpp"

namespace helipad::room {

std::optional<Refusal> check_query(const v1::TileQuery& query);

// For a query that has passed its check.
std::variant<v1::TileAnswer, Refusal> answer_query(const v1::TileQuery& query, const sim::World& world);

}  // namespace helipad::room
