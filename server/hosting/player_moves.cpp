// The part of RoomPool that moves players from one room to another, on their open connections.
#include "server/hosting/room_pool.hpp"
#include "server/net/peer.hpp"
#include "server/room/session/goodbye.hpp"

namespace helipad::hosting {

// The players stay where they are until their new room is open, and has places for all of them.
void RoomPool::reserve_for_players(room::RoomId from, const script::PlayerMove& move) {
    if (stopping_ || !entries_.contains(from)) return;
    const auto count = static_cast<int>(move.players.size());
    const auto result = lobby_.reserve_for_move(from, {move.room, move.world}, count, Clock::now());
    if (const auto* reason = std::get_if<std::string>(&result)) return keep_players(from, move, *reason);
    const auto to = std::get<room::RoomId>(result);
    if (entries_.at(to).failure) {
        lobby_.cancel_reservations(to, count);
        return keep_players(from, move, "the room has failed");
    }
    if (entries_.at(to).has_opened) return release_players(from, to, move);
    entries_.at(to).waiting_moves.emplace_back([this, from, to, move](bool opened) {
        opened ? release_players(from, to, move) : keep_players(from, move, "the room could not open");
    });
}

void RoomPool::release_players(room::RoomId from, room::RoomId to, const script::PlayerMove& move) {
    const auto count = static_cast<int>(move.players.size());
    if (stopping_ || !entries_.contains(from) || !is_open(from)) return lobby_.cancel_reservations(to, count);
    post(from, [this, to, count, move](RoomRunner& runner) {
        runner.release_players(move, std::bind_front(&RoomPool::admit_players, this, to, count));
    });
}

void RoomPool::admit_players(room::RoomId to, int reserved, std::vector<MovingPlayer>& players) {
    const bool still_open = entries_.contains(to) && is_open(to);
    lobby_.cancel_reservations(to, still_open ? reserved - static_cast<int>(players.size()) : reserved);
    for (auto& [peer, departure] : players) {
        if (still_open) {
            send_to_room({departure.link,
                          std::move(departure.pending),
                          std::move(departure.identity),
                          {to, room::Reservation::Kind::player}});
        } else {
            departure.pending.close(room::make_goodbye(v1::Goodbye::ROOM_CLOSED, "the room was closed"), 0,
                                    Clock::now());
            peer->abandon_move();
        }
    }
}

void RoomPool::keep_players(room::RoomId room, const script::PlayerMove& move, const std::string& reason) {
    if (stopping_ || !entries_.contains(room) || !is_open(room)) return;
    post(room, [players = move.players, reason](RoomRunner& runner) {
        runner.run_task([&](RoomHost* host) {
            if (host != nullptr) host->room().fail_move(players, reason);
        });
    });
}

}  // namespace helipad::hosting
