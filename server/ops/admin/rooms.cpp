#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/wire/limits.hpp"
#include "server/ops/admin/operations.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::ops::admin {
namespace {

using Outcome = hosting::Server::Outcome;

Json describe_spec(const room::RoomSpec& spec) {
    return {{"name", spec.name}, {"world", spec.world}, {"listed", spec.listed}, {"permanent", spec.permanent}};
}

Json describe_player(const room::PlayerInfo& player) {
    Json described{{"name", player.name}, {"entity", room::wire_id(player.character)}, {"connected", player.connected}};
    if (!player.display_name.empty()) described["display_name"] = player.display_name;
    if (player.quality) {
        described["round_trip"] = player.quality->round_trip;
        described["loss"] = player.quality->loss;
    }
    return described;
}

template <typename Value>
Value read_key(const Json& object, const char* key, Value fallback) {
    if (!object.contains(key)) return fallback;
    constexpr bool flag = std::is_same_v<Value, bool>;
    if (flag ? !object[key].is_boolean() : !object[key].is_string()) {
        throw bad_request(fmt::format("`{}` must be {}", key, flag ? "true or false" : "a string"));
    }
    return object[key].template get<Value>();
}

ApiError open_room_error(Outcome outcome, const std::string& detail) {
    switch (outcome) {
        case Outcome::exists:
            return {409, "room_exists", detail};
        case Outcome::too_many:
            return {409, "too_many_rooms", detail};
        case Outcome::draining:
            return {409, "draining", detail};
        case Outcome::no_such_world:
        case Outcome::bad_name:
            return bad_request(detail);
        default:
            return {500, "failed", detail};
    }
}

// Only a save makes a room outlast a crash. One that would expire anyway is not worth waiting for.
void save_new_room(const room::RoomSpec& spec, const ApiCall& call, HostedRoom& hosted) {
    const net::HttpResponse made = json_response(describe_spec(spec), 201);
    if (!spec.permanent) {
        hosted.persistence().save(nullptr);
        return call.reply(made);
    }
    hosted.persistence().save([reply = call.reply, made](const std::string& error) {
        if (error.empty()) return reply(made);
        reply(ApiError(500, "failed", error + "; it is open, but a crash would lose it").response());
    });
}

}  // namespace

void list_all_rooms(const ApiCall& call) {
    Json rooms = Json::array();
    for (const hosting::RoomStatus& room : call.context.server.rooms()) {
        rooms.emplace_back(describe_spec(room.spec))
            .update({{"players", room.players},
                     {"spectators", room.spectators},
                     {"max_players", room.max_players},
                     {"ticking", room.ticking},
                     {"tick", room.tick}});
    }
    call.reply(json_response({{"draining", call.context.server.draining()}, {"rooms", std::move(rooms)}}));
}

void create_room(const ApiCall& call) {
    const Json body = call.json_body({"name", "world", "listed", "permanent"});
    room::RoomSpec spec{.name = read_key<std::string>(body, "name", ""),
                        .world = read_key(body, "world", call.context.default_world),
                        .permanent = read_key(body, "permanent", false)};
    spec.listed = read_key(body, "listed", !spec.name.empty());
    call.context.server.open_room(spec, [call, spec](Outcome outcome, const std::string& detail) mutable {
        if (outcome != Outcome::done) return call.reply(open_room_error(outcome, detail).response());
        spec.name = detail;
        call.context.log.in_room(spec.name).info("admin: made the room");
        if (!call.context.saves) return call.reply(json_response(describe_spec(spec), 201));
        ApiCall made = call;
        made.room = spec.name;
        made.run_in_room(std::bind_front(save_new_room, spec));
    });
}

void close_room(const ApiCall& request) {
    const auto close = [](const ApiCall& call) {
        call.context.server.close_room(call.room, [call](Outcome outcome) {
            if (outcome != Outcome::done) return call.reply(no_such_room(call.room).response());
            call.context.log.in_room(call.room).info("admin: closed the room");
            call.reply(json_response(Json::object()));
        });
    };
    const auto close_for_good = [close](const ApiCall& call, HostedRoom& hosted) {
        hosted.mark_closed_for_good();
        close(call);
    };
    // A room that cannot be saved stays open, since closing it would lose what it holds.
    const auto save_first = [close_for_good](const ApiCall& call, HostedRoom& hosted) {
        if (!call.context.saves) return close_for_good(call, hosted);
        hosted.persistence().save([close_for_good, call](const std::string& error) {
            if (error.empty()) return call.run_in_room(close_for_good);
            call.reply(ApiError(500, "failed", error + "; it stays open").response());
        });
    };
    // A room that has failed, and waits to open again, has nothing to save.
    request.context.server.run_in_room(request.room, [=](const hosting::RoomHost* host) {
        host != nullptr ? request.run_in_room(save_first) : close(request);
    });
}

void save_room(const ApiCall& request) {
    request.run_in_room([](const ApiCall& call, HostedRoom& hosted) {
        if (!call.context.saves) throw ApiError(409, "no_data_folder", "the server was started without --data");
        hosted.persistence().save([reply = call.reply](const std::string& error) {
            reply(error.empty() ? json_response(Json::object()) : ApiError(500, "failed", error).response());
        });
    });
}

void send_message(const ApiCall& request) {
    const Json body = request.json_body({"type", "arg"});
    const auto type = body.find("type");
    if (type == body.end() || !type->is_string() || type->get<std::string>().size() > protocol::max_message_type_bytes)
        throw bad_request(fmt::format("type must be text of at most {} bytes", protocol::max_message_type_bytes));
    const script::ExternalEvent message{script::ExternalEvent::Kind::admin_message, 0, type->get<std::string>(),
                                        body.contains("arg") ? body.at("arg").dump() : ""};
    request.run_in_room([message](const ApiCall& call, HostedRoom& hosted) {
        if (!hosted.room().game().deliver(message))
            throw ApiError(409, "not_allowed",
                           "the world's script has no helipad.onAdminMessage, or too many messages wait for it");
        hosted.log().info("admin: sent a message to the world's script");
        call.reply(json_response(Json::object(), 202));
    });
}

void list_players(const ApiCall& request) {
    request.run_in_room([](const ApiCall& call, HostedRoom& hosted) {
        Json players = Json::array();
        for (const room::PlayerInfo& player : hosted.room().players()) {
            if (!player.name.empty()) players.push_back(describe_player(player));
        }
        call.reply(json_response({{"players", std::move(players)}}));
    });
}

void remove_player(const ApiCall& request) {
    request.run_in_room([](const ApiCall& call, HostedRoom& hosted) {
        if (!hosted.room().remove_player(call.target, Clock::now())) {
            throw ApiError(404, "no_such_player", fmt::format("the room has no player \"{}\"", printable(call.target)));
        }
        hosted.log().info("admin: removed the player \"{}\"", call.target);
        call.reply(json_response(Json::object()));
    });
}

void drain(const ApiCall& call) {
    call.context.server.drain();
    call.context.log.info("admin: draining, so nobody else can join");
    int players = 0;
    for (const hosting::RoomStatus& room : call.context.server.rooms()) players += room.players;
    call.reply(json_response({{"players", players}}));
}

}  // namespace helipad::ops::admin
