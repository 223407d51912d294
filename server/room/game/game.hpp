#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/room/game/refusal.hpp"
#include "server/script/scripts.hpp"
#include "server/sim/world.hpp"

namespace helipad::room {

struct GameOptions {
    // Hears what scripts log and throw, already escaped.
    script::Log script_log;
    Tick first_tick = 0;
};

// A world and its scripts. Whatever changes them from outside comes through here, so the same calls repeat a run.
class Game {
public:
    Game(sim::WorldDef def, GameOptions options);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game();

    // Nothing if the world holds all that it can. `data` is JSON, or empty.
    std::optional<sim::EntityId> join(const std::string& name, const std::string& data);
    void leave(sim::EntityId character);
    // A message that has passed validation and its limits. Joins, leaves and tile queries are none of its business.
    std::optional<Refusal> apply(sim::EntityId character, const v1::ClientMessage& message);

    // The operator's order; see sim::World::place.
    void place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation);
    // The old world's scripts end, and the new one's begin. If it throws, the old world goes on.
    void reload(sim::WorldDef def);
    void step();

    std::vector<sim::Event> take_events() { return world_.take_events(); }
    std::vector<script::Notice> take_notices() { return scripts_->take_notices(); }
    sim::TerrainChanges take_terrain_changes() { return world_.take_terrain_changes(); }

    [[nodiscard]] const sim::World& world() const { return world_; }
    [[nodiscard]] const script::Scripts& scripts() const { return *scripts_; }

private:
    void start_scripts();
    std::optional<Refusal> ride(sim::EntityId character, const v1::Ride& message);
    std::optional<Refusal> interact(sim::EntityId character, const v1::Interact& message);
    std::optional<Refusal> grab(sim::EntityId character, const v1::Grab& message);
    std::optional<Refusal> send_to(sim::EntityId character, const v1::SendTo& message);

    GameOptions options_;
    sim::World world_;
    std::unique_ptr<script::Scripts> scripts_;
};

}  // namespace helipad::room
