#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "server/script/callback.hpp"
#include "server/script/shared_view.hpp"
#include "server/script/visibility.hpp"

// What scripts keep outside their runtimes, as plain values. Their variables are no part of it.
namespace helipad::script {

using StateValues = std::map<std::string, Sendable, std::less<>>;
// What a script's top level and its onStart created, by template, in order.
using StartupItems = std::map<std::string, std::vector<sim::EntityId>, std::less<>>;

struct SavedScript {
    sim::EntityId id = sim::EntityId::none;
    std::shared_ptr<const sim::ScriptDef> source;
    bool edited = false;  // since it was saved
    bool loaded = false, started = false, created = false;
    std::optional<std::string> group;  // if it is not its entity's
    StateValues state;
    StartupItems startup_items;
    std::shared_ptr<const std::mt19937_64> random;  // null while it is as seeded
    std::uint64_t draws = 0;
    sim::EntityId owner = sim::EntityId::none;
    Vec2 steer;
    double additional_axis = 0;
    std::optional<Audience> audience;
};

// A player who was in the room at the save. After a restore, scripts see them let go of everything and leave.
struct SavedPlayer {
    sim::EntityId id = sim::EntityId::none;
    std::string name, data;
    sim::EntityId piloting = sim::EntityId::none, holding = sim::EntityId::none;
    bool using_item = false;
    std::vector<sim::EntityId> triggers;  // that the player was in

    [[nodiscard]] std::shared_ptr<const sim::EntityDef> def() const;
};

struct SavedShared {
    StateValues values;
    KeyAudiences audiences;
};

struct ScriptCheckpoint {
    std::vector<SavedScript> scripts;
    std::map<std::string, StateValues, std::less<>> groups;
    StateValues public_state;
    std::map<sim::EntityId, SavedShared> shared;
    std::vector<QueuedCall> queued_calls;
    std::vector<SavedPlayer> players;
    std::vector<SavedPlayer> departed_players;  // since the last step
};

// Returns why the checkpoint is invalid, or nothing if it is valid. One that is read from a file must be validated
// before it is restored.
std::optional<std::string> validate_checkpoint(const ScriptCheckpoint& checkpoint);

}  // namespace helipad::script
