#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/room/game/controller_log.hpp"
#include "server/room/game/refusal.hpp"
#include "server/script/script_system.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::sim {
class LastPositions;
}

namespace helipad::room {

struct GameCheckpoint;
class GameObserver;

// Throws InputError.
using MakeEntity = std::function<sim::EntityDef(std::string_view recipe, const sim::WorldDef& world)>;

struct GameOptions {
    // Receives what scripts log and throw, already escaped.
    script::LogCallback script_log;
    Tick first_tick = 0;
    // Without it, spawn() refuses.
    MakeEntity make_entity;
    // A player who joins under a known name starts where they left off.
    bool remembers_players = false;
    // It must outlive the game.
    GameObserver* observer = nullptr;
    script::CheckMemory check_memory;
};

// A world and its scripts. Whatever changes them from outside comes through here, so the same calls repeat a run.
class Game {
public:
    Game(sim::WorldDef def, GameOptions options);
    // Continues from a checkpoint, which must fit the definition.
    Game(sim::WorldDef def, const GameCheckpoint& checkpoint, GameOptions options);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game();

    // Nothing if the world holds all that it can, or if a script refuses, which then sets `refusal`. `data` and
    // `claims` are JSON, or empty.
    std::optional<sim::EntityId> join(const std::string& name, const std::string& data, const std::string& claims = {},
                                      std::optional<std::string>* refusal = nullptr);
    void leave(sim::EntityId character);
    // Applies a message that has passed validation and its rate limit. Joins, leaves and tile queries are handled
    // elsewhere.
    std::optional<Refusal> apply(sim::EntityId character, const v1::ClientMessage& message);

    // False if no script would hear it.
    bool deliver(const script::ExternalEvent& event);

    // An operator command; see sim::World::place.
    void place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation);
    // `recipe` is a JSON object of an entity's world-file keys, or {"template": NAME, "position": ..., "rotation":
    // ...}. Throws InputError. Nothing if the world is full.
    std::optional<sim::EntityId> spawn(const std::string& recipe);
    // False for a player's character or an unknown id.
    bool remove(sim::EntityId entity);
    // Restores the game's own checkpoint, which must have been fitted to `def`, and moves the characters to the new
    // world. If it throws, the old world keeps running.
    void reload(sim::WorldDef def, const GameCheckpoint& checkpoint);
    void step();

    std::vector<sim::WorldEvent> take_events() { return world_.take_events(); }
    std::vector<script::Notice> take_notices() { return scripts_->take_notices(); }
    std::vector<script::ServerRequest> take_requests() { return scripts_->take_requests(); }
    std::optional<script::ScriptFileTime> take_slowest_script() { return scripts_->take_slowest(); }
    sim::TerrainChanges take_terrain_changes() { return world_.take_terrain_changes(); }

    [[nodiscard]] const sim::World& world() const { return world_; }
    [[nodiscard]] const script::ScriptSystem& scripts() const { return *scripts_; }
    // A copy of all that a save holds.
    [[nodiscard]] GameCheckpoint checkpoint() const;
    // For every tick, where World::hash() would cost too much. It also covers what scripts have written to any state.
    [[nodiscard]] std::uint32_t quick_hash() const;

private:
    void start_scripts(const script::ScriptCheckpoint* checkpoint = nullptr);
    std::optional<Refusal> hold_buttons(sim::EntityId character, const v1::Buttons& message);
    std::optional<Refusal> ride(sim::EntityId character, const v1::Ride& message);
    std::optional<Refusal> interact(sim::EntityId character, const v1::Interact& message);
    std::optional<Refusal> grab(sim::EntityId character, const v1::Grab& message);
    std::optional<Refusal> rename(sim::EntityId character, const std::string& name);
    std::optional<Refusal> send_to(sim::EntityId character, const v1::SendTo& message);

    GameOptions options_;
    sim::World world_;
    std::unique_ptr<script::ScriptSystem> scripts_;
    std::unique_ptr<sim::LastPositions> last_positions_;  // null unless it remembers players
    ControllerLog controller_log_;
};

}  // namespace helipad::room
