#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "server/room/game/game.hpp"

namespace helipad::room {

class FixedScenery;

// How many may watch a replay.
inline constexpr int max_replay_spectators = 256;

struct RoomOptions {
    // Makes a resume token, which a live server must draw from a secure source.
    std::function<std::string()> make_token;
    // Receives a line for each join and leave. Players' text in the line is already escaped.
    std::function<void(std::string_view line)> log;
    // Receives what scripts log and throw, escaped likewise.
    script::LogCallback script_log;
    // Off for a run that reads the world itself.
    bool snapshots = true;
    Tick first_tick = 0;
    // For Welcome.room.
    std::string name;
    // These two are for RoomInfo.
    std::string world;
    bool listed = true;
    // For a replay: every join watches, whatever max_spectators says, and the game's characters have no players.
    bool spectators_only = false;
    // Called when a player with a verified token has entered or left.
    std::function<void(const std::string& account, bool present)> on_account;
    // For the names of players who give none. Without it they are numbered from 1, which suits only a room that is
    // never saved.
    std::function<std::uint64_t()> random;
    // For the room's game.
    script::CheckMemory check_memory;
    // Of the definition that the game was made from. Without it, clients cannot keep any scenery.
    std::shared_ptr<const FixedScenery> fixed_scenery;
    // These two start what a script has asked for. Without them, it fails at once. A reply goes to Game::deliver(), and
    // a move goes on with Room::release() or Room::fail_move().
    std::function<void(script::BackendCall)> call_backend;
    std::function<void(script::PlayerMove)> move_players;
};

}  // namespace helipad::room
