#include "server/room/session/room_info.hpp"

#include <algorithm>

#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

constexpr int max_listed_players = 100;
constexpr int updates_per_second = 4;

void list_players(const Roster& roster, const sim::World& world, v1::RoomInfo& info) {
    info.set_player_count(static_cast<std::uint32_t>(roster.occupancy().players));
    info.set_spectator_count(static_cast<std::uint32_t>(roster.occupancy().spectators));
    for (const std::unique_ptr<Player>& player : roster.players()) {
        if (info.players_size() == max_listed_players) break;
        if (player->is_spectator()) continue;
        v1::RoomPlayer& entry = *info.add_players();
        entry.set_entity(wire_id(player->character()));
        entry.set_name(world.find(player->character())->def->shown_name());
        entry.set_connected(player->connected());
    }
}

}  // namespace

void RoomInfoSender::update(const Roster& roster, const sim::World& world, const RoomOptions& options) {
    const int period = (world.def().tick_rate + updates_per_second - 1) / updates_per_second;
    if (world.tick() % period != 0 || std::ranges::none_of(roster.players(), &Player::wants_room_info)) return;

    v1::ServerMessage message;
    message.mutable_scenery()->set_tick(static_cast<std::uint64_t>(world.tick()));
    v1::RoomInfo& info = *message.mutable_scenery()->mutable_room();
    info.set_world(options.world);
    info.set_listed(options.listed);
    info.set_reload_error(reload_error_);
    list_players(roster, world, info);
    if (std::string bytes = info.SerializeAsString(); revision_ == 0 || bytes != sent_) {
        sent_ = std::move(bytes);
        ++revision_;
    }
    for (const std::unique_ptr<Player>& player : roster.players()) player->send_room_info(message, revision_);
}

}  // namespace helipad::room
