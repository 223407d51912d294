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
};

}  // namespace helipad::room
