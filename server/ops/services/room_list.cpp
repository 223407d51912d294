#include "server/ops/services/room_list.hpp"

#include <utility>

#include <nlohmann/json.hpp>

namespace helipad::ops {
namespace {

// Anyone may read it, since a game's page may be served from elsewhere.
net::HttpResponse public_json(const nlohmann::ordered_json& body) {
    return {.body = body.dump() + '\n',
            .content_type = "application/json",
            .headers = {{"Access-Control-Allow-Origin", "*"}}};
}

}  // namespace

net::HttpResponse list_rooms(const LobbyInfo& lobby, const std::vector<hosting::RoomStatus>& rooms) {
    auto listed = nlohmann::ordered_json::array();
    for (const hosting::RoomStatus& room : rooms) {
        if (!room.spec.listed) continue;
        listed.push_back({{"name", room.spec.name},
                          {"world", room.spec.world},
                          {"players", room.players},
                          {"max_players", room.max_players}});
    }
    return public_json({{"worlds", lobby.worlds},
                        {"can_create", lobby.can_create},
                        {"password", lobby.password},
                        {"token", lobby.token},
                        {"rooms", std::move(listed)}});
}

net::HttpResponse report_status(Duration uptime, bool saves) {
    return public_json({{"uptime", to_seconds(uptime)}, {"saves", saves}});
}

}  // namespace helipad::ops
