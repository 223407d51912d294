#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <optional>

#include "server/room/game/game.hpp"
#include "server/storage/common/log.hpp"

namespace helipad::storage {

// Plays a recording into a game. Every call throws InputError for an invalid recording.
class Replay {
public:
    // Logs whether another build made the recording, how it ends, and the output of its scripts.
    Replay(const std::filesystem::path& recording, StorageLog log);
    // From any bytes. `name` is only for messages.
    Replay(std::unique_ptr<std::istream> bytes, const std::filesystem::path& name, StorageLog log);
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;
    ~Replay();

    using ReloadCallback = std::function<void(sim::WorldDef, const room::GameCheckpoint&)>;

    // The game as the recording began.
    std::unique_ptr<room::Game> start();
    // Checks the game's last step against the recording, and applies what came before its next. `reload` replaces the
    // world, by Room::reload or Game::reload. False at the end of the recording; otherwise step the game once.
    bool apply_next_tick(room::Game& game, const ReloadCallback& reload);

    struct Result {
        Tick first_tick = 0, last_tick = 0;
        std::uint64_t hashes_checked = 0;
        // The runs diverged after `last_match`, and no later than `first_mismatch`.
        std::optional<Tick> first_mismatch, last_match;
        bool truncated = false, same_build = false;
        // When a script first ran out of processor time, in either run. That does not repeat exactly.
        std::optional<Tick> script_timeout;
    };
    [[nodiscard]] Result result() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::storage
