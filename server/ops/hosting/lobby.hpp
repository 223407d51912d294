#pragma once

#include <string>
#include <vector>

#include "server/net/server.hpp"

namespace helipad::ops {

// What anyone may know before joining.
struct Lobby {
    std::vector<std::string> worlds;
    bool can_create = false;
    bool password = false;
    bool token = false;
};

// The answer to GET /v1/rooms. It leaves out the unlisted rooms.
net::Response list_rooms(const Lobby& lobby, const std::vector<net::RoomStatus>& rooms);

}  // namespace helipad::ops
