#pragma once

#include <optional>

#include "protocol/helipad.pb.h"
#include "server/room/game/refusal.hpp"

namespace helipad::room {

// What is wrong with a message in itself, whatever the state of the world. Nothing past this point checks again.
std::optional<Refusal> validate_message(const v1::ClientMessage& message);

}  // namespace helipad::room
