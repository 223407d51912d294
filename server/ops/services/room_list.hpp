#pragma once

#include <string>
#include <vector>

#include "server/hosting/server.hpp"

namespace helipad::ops {

// What anyone may know before joining.
struct LobbyInfo {
    std::vector<std::string> worlds;
    bool can_create = false;
    bool password = false;
    bool token = false;
};

// The answer to GET /v1/rooms. It leaves out the unlisted rooms.
net::HttpResponse list_rooms(const LobbyInfo& lobby, const std::vector<hosting::RoomStatus>& rooms);

// The answer to GET /v1/status, from which a client that has lost its session can tell why, and what was kept.
net::HttpResponse report_status(Duration uptime, bool saves);

}  // namespace helipad::ops
