#pragma once

#include <cstdint>
#include <variant>

#include "protocol/helipad.pb.h"

namespace helipad::room {

enum class ConnectionId : std::uint64_t {};
// The new connection, or why the join was refused.
using JoinResult = std::variant<ConnectionId, v1::Goodbye::Reason>;

enum class DisconnectReason : std::uint8_t {
    left,     // on purpose: the character goes at once
    dropped,  // the character waits for its player to resume
};

}  // namespace helipad::room
