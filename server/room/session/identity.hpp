#pragma once

#include <optional>
#include <string>

namespace helipad::room {

// Who is joining, and where they may go, as the access check found.
struct Identity {
    // From a verified token. It overrides Join.name, and replaces that player's older session.
    std::optional<std::string> player;
    // If set, the only room that it may enter, and it may not create rooms.
    std::optional<std::string> room;
    // Equal for the joins of one machine.
    std::string host;
    // All of the token's claims, as a JSON object; empty without a token.
    std::string claims;
};

}  // namespace helipad::room
