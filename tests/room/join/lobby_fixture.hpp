#pragma once

#include <deque>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "server/room/join/join_queue.hpp"
#include "tests/room/json_room.hpp"

namespace helipad::testing {

// A join queue, a lobby and its rooms with JSON clients, on a virtual clock. As between threads, joins reach their
// rooms only later, at deliver().
struct LobbyFixture : room::Lobby::RoomManager {
    // Rooms of two, or of five for the world "big".
    explicit LobbyFixture(std::size_t max_rooms = 3, std::optional<std::size_t> rooms_per_player = {})
        : lobby({.worlds = {{"small", 2, 1}, {"big", 5, 0}},
                 .max_rooms = max_rooms,
                 .random = std::mt19937_64(1),
                 .rooms_per_player = rooms_per_player},
                *this) {
        lobby.open_at_start({.name = "main", .permanent = true}, now);
    }

    void open(room::RoomId id, const room::RoomSpec& spec) override {
        room::RoomOptions options{
            .make_token = [this, id] { return room::resume_token(id, "secret" + std::to_string(++tokens)); },
            .name = spec.name,
            .on_account = [this, id](const std::string& account,
                                     bool present) { lobby.report_account(id, account, present); }};
        const char* slots = spec.world == "big" ? "max_players = 5\n" : "max_players = 2\nmax_spectators = 1\n";
        rooms.try_emplace(id, world_from(slots + ground_toml()), options);
    }
    void close(room::RoomId id) override { closing.push_back(id); }
    void release_account(room::RoomId id, const std::string& account) override { releases.emplace_back(id, account); }

    // A password must be "right", and a token is PLAYER or PLAYER@ROOM.
    static std::variant<room::Identity, v1::Goodbye> check_access(const v1::Join& join) {
        v1::Goodbye denial;
        denial.set_reason(v1::Goodbye::ACCESS_DENIED);
        if (!join.password().empty() && join.password() != "right") return denial;
        room::Identity identity;
        const std::size_t at = join.token().find('@');
        if (!join.token().empty()) identity.player = join.token().substr(0, at);
        if (at != std::string::npos) identity.room = join.token().substr(at + 1);
        return identity;
    }

    JsonClient& connect(std::string_view first_message, const std::string& host = "home") {
        JsonClient& peer = clients.emplace_back();
        join_queue.connect(peer, room::Encoding::json, host, now);
        join_queue.receive(peer, first_message, now);
        return peer;
    }

    // `fields` are those of a join, such as "name": "ada".
    JsonClient& join(const std::string& fields = "", const std::string& host = "home") {
        JsonClient& peer = connect(R"({"join": {)" + fields + "}}", host);
        deliver();
        return peer;
    }

    void deliver() {
        for (room::AdmittedConnection& admitted : join_queue.take_admitted(now)) {
            room::Room& room = rooms.at(admitted.reservation.room);
            const room::JoinResult result = room.enter(std::move(admitted.pending), admitted.identity, now);
            auto& peer = static_cast<JsonClient&>(*admitted.link);
            if (const auto* id = std::get_if<room::ConnectionId>(&result)) peer.id = *id;
            lobby.release_reservation(admitted.reservation, room.occupancy(), now);
        }
        for (const auto& [id, account] : std::exchange(releases, {})) rooms.at(id).release_account(account, now);
        for (auto& [id, room] : rooms) lobby.report_occupancy(id, room.occupancy(), now);
        for (const room::RoomId id : std::exchange(closing, {})) {
            rooms.extract(id).mapped().close(now, "closed");
            lobby.on_closed(id);
        }
    }

    // Ten ticks a second are enough for deadlines. Only the silent time out.
    void wait(Duration duration) {
        for (const Time end = now + duration; now < end;) {
            now += std::chrono::milliseconds(100);
            for (const JsonClient& peer : clients) {
                if (!peer.closed && !peer.silent && welcomed(peer)) room_of(peer).keep_alive(peer.id, now);
            }
            for (auto& [id, room] : rooms) {
                if (!room.occupancy().empty()) room.tick(now);
            }
            join_queue.maintain(now);
            lobby.expire(now);
            deliver();
        }
    }

    static bool welcomed(const JsonClient& peer) { return !peer.all(&v1::ServerMessage::welcome).empty(); }
    room::Room& room_of(const JsonClient& peer) { return rooms.at(lobby.find(peer.welcome().room()).value()); }
    void leave(JsonClient& peer, room::DisconnectReason reason = room::DisconnectReason::left) {
        room_of(peer).disconnect(peer.id, reason);
        peer.closed = true;
        deliver();
    }

    Time now;
    int tokens = 0;
    std::deque<JsonClient> clients;
    std::map<room::RoomId, room::Room> rooms;
    std::vector<room::RoomId> closing;
    std::vector<std::pair<room::RoomId, std::string>> releases;
    room::Lobby lobby;
    room::JoinQueue join_queue{lobby, check_access};
};

}  // namespace helipad::testing
