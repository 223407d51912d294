#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "server/sim/rules/respawns.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::sim {

enum class EntityOrigin : std::uint8_t { definition, from_template, spawner, recipe, bot };

// What a bot has beyond an entity's state.
struct SavedBot {
    std::optional<Steer> steer;
    std::optional<Quat> camera;
    std::vector<std::string> buttons;  // that it holds
    MovementEffects effects;
    double height = 0;
    EntityId vehicle = EntityId::none;
    std::uint32_t seat = 0;
};

// A part that a script has moved or disabled.
struct SavedPart {
    Pose pose;  // relative to its parent
    bool disabled = false;
    friend bool operator==(const SavedPart&, const SavedPart&) = default;
};

struct SavedEntityState {
    Pose pose;
    // For a dynamic body. The first two are relative to the carrier.
    Vec3 velocity, spin;
    EntityId carrier = EntityId::none;
    bool weightless = false;
    // For anything else. Without a motion, a script moves it.
    std::optional<Motion> motion;
    bool script_driven = false;
    std::optional<RespawnPoint> respawn_point;
    NamedControllerState controller;
    std::optional<SavedBot> bot;
};

struct SavedEntity {
    EntityId id = EntityId::none;
    std::shared_ptr<const EntityDef> def;
    EntityOrigin origin = EntityOrigin::definition;
    std::size_t spawner = 0;  // these two if a spawner made it
    Tick expires = 0;
    std::string recipe;
    std::unique_ptr<SavedEntityState> state;  // null for a part, and for what is where the definition would have it
    std::optional<SavedPart> part;
};

struct SavedSpawner {
    std::size_t number = 0;
    bool running = true;
    double interval = 1, phase = 0;
    std::mt19937_64 random;
};

struct TileEdit {
    std::uint16_t layer;
    TileIndex tile;
    Cell cell;
};

// A world without its players. It leaves out what the next step works out anew, such as contacts, so a restored
// world goes on as the first would have, but not to the last bit.
struct WorldCheckpoint {
    Tick tick = 0, epoch = 0;
    std::uint32_t last_id = 0;
    std::uint64_t join_count = 0;
    std::vector<SavedEntity> entities;  // in order of id
    std::vector<SavedSpawner> spawners;
    std::vector<std::shared_ptr<const Path>> replaced_paths;
    std::vector<TileEdit> tile_edits;                  // in order of layer
    std::map<std::string, Joint, std::less<>> joints;  // one that lacks an end is dropped at the restore
};

// In a list that is in order of id; null if it is not there.
template <typename List>
auto* find_by_id(List& list, EntityId id) {
    const auto found = std::ranges::lower_bound(list, id, {}, &List::value_type::id);
    return found != list.end() && found->id == id ? &*found : nullptr;
}

// The ids of the definition's entities, by name.
inline std::map<std::string_view, EntityId> defined_ids(const WorldCheckpoint& checkpoint) {
    std::map<std::string_view, EntityId> ids;
    for (const SavedEntity& entity : checkpoint.entities)
        if (entity.origin == EntityOrigin::definition) ids.emplace(entity.def->name, entity.id);
    return ids;
}

// As the definition has it, between the checkpoint's entities. Nothing if one of them has gone.
inline std::optional<Joint> defined_joint(const JointDef& def, const std::map<std::string_view, EntityId>& ids) {
    if (!ids.contains(def.b) || (!def.a.empty() && !ids.contains(def.a))) return std::nullopt;
    Joint joint = def.joint;
    if (!def.a.empty()) joint.a = ids.at(def.a);
    joint.b = ids.at(def.b);
    if (ids.contains(def.part_a)) joint.part_a = ids.at(def.part_a);
    if (ids.contains(def.part_b)) joint.part_b = ids.at(def.part_b);
    return joint;
}

// Between steps.
WorldCheckpoint capture_checkpoint(const World& world);
// The checkpoint must fit the definition, and says which of its entities there are.
World restore_checkpoint(WorldDef def, const WorldCheckpoint& checkpoint);

}  // namespace helipad::sim
