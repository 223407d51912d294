#include "server/ops/services/room_list.hpp"

#include <utility>

#include <nlohmann/json.hpp>

namespace helipad::ops {

net::HttpResponse list_rooms(const LobbyInfo& lobby, const std::vector<hosting::RoomStatus>& rooms) {
    auto listed = nlohmann::ordered_json::array();
    for (const hosting::RoomStatus& room : rooms) {
        if (!room.spec.listed) continue;
        listed.push_back({{"name", room.spec.name},
                          {"world", room.spec.world},
                          {"players", room.players},
                          {"max_players", room.max_players}});
    }
    const nlohmann::ordered_json body{{"worlds", lobby.worlds},
                                      {"can_create", lobby.can_create},
                                      {"password", lobby.password},
                                      {"token", lobby.token},
                                      {"rooms", std::move(listed)}};
    // It is public, and a game's page may be served from elsewhere.
    return {.body = body.dump() + '\n',
            .content_type = "application/json",
            .headers = {{"Access-Control-Allow-Origin", "*"}}};
}

}  // namespace helipad::ops
