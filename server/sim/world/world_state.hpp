#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/movement/bodies/physics_driver.hpp"
#include "server/sim/physics/jolt_physics.hpp"
#include "server/sim/rules/collision_reporter.hpp"
#include "server/sim/rules/facing.hpp"
#include "server/sim/rules/hooks.hpp"
#include "server/sim/rules/mob_hits.hpp"
#include "server/sim/rules/part_moves.hpp"
#include "server/sim/rules/respawns.hpp"
#include "server/sim/rules/scene_query.hpp"
#include "server/sim/rules/script_moves.hpp"
#include "server/sim/rules/spawner.hpp"
#include "server/sim/rules/tile_sensors.hpp"
#include "server/sim/rules/timed_disabling.hpp"
#include "server/sim/rules/triggers.hpp"
#include "server/sim/rules/world_entity_store.hpp"
#include "server/sim/world/world.hpp"
#include "server/sim/world/world_def.hpp"

namespace helipad::sim {

// All of a world, for World and its friends to work on.
struct WorldState {
    // It has no entities yet.
    WorldState(WorldDef world, Tick first_tick);

    void step();

    void add_defined_entities();
    // How an entity of the definition moves, if it appears now.
    [[nodiscard]] Motion defined_motion(const EntityDef& entity) const;
    SimEntity& add_entity(EntityId id, std::shared_ptr<const EntityDef> entity, const Motion& motion);
    SimEntity& add_character(EntityDef character, const SpawnPoint& point);
    void remove_character(SimEntity& character);
    void register_entity(const SimEntity& entity, bool remove_when_lost = false);
    void run_spawner(Spawner& spawner);
    std::optional<EntityId> spawn(Spawner& spawner);
    // Anything but a character.
    void remove(SimEntity& entity);
    // Likewise, or a bot, and forgets its name. False for a player's character, or if there is none.
    bool remove_by_id(EntityId id);
    void forget_name(const SimEntity& entity);
    void place(EntityId id, Vec3 position, std::optional<Quat> rotation);
    void release_item(SimEntity& character);
    // Makes the colliders and the sensors agree with edited tiles.
    void flush_tiles();

    void report_seat(const SimEntity& character, bool boarded);
    void notify(const HookEvent& event) const;
    void notify_hits_and_crossings(std::span<const WorldEvent> new_events) const;
    void notify_steer(const SimEntity& character) const;
    void notify_camera(const SimEntity& character) const;

    void keep_history();
    // Nothing unless it is a character.
    std::optional<SeenWorld> seen_by(EntityId viewer, Vec3 origin);

    EntityId new_id() { return static_cast<EntityId>(++last_id); }
    [[nodiscard]] bool has_capacity(std::size_t reserve) const;
    // It leaves room for the players who may still join.
    [[nodiscard]] bool has_capacity_beside_players() const;
    [[nodiscard]] SimEntity* find(std::string_view name);
    [[nodiscard]] SimEntity* find_character(EntityId id);

    WorldDef def;
    WorldEntityStore store;
    PhysicsDriver physics_driver{make_jolt_physics};
    FacingSystem facing_system;
    Respawns respawns;
    MobHitDetector mob_hits;
    TileSensors tile_sensors;
    std::vector<Spawner> spawners;

    std::multimap<std::string, EntityId, std::less<>> names;  // of the definition's entities, then of characters
    std::vector<WorldEvent> events;
    std::map<EntityId, EntityId> successors;
    Tick epoch;  // when the first of this world's predecessors began
    std::uint32_t last_id = 0;
    std::size_t join_count = 0;
    std::map<EntityId, std::string> recipes;  // of what World::add has made

    // For a game's own rules.
    Hooks* hooks = nullptr;
    SceneQuery query{store};
    std::optional<PoseHistory> history;  // kept only for rules that rewind
    CollisionReporter collisions;
    std::map<std::string, std::shared_ptr<const EntityDef>, std::less<>> templates;
    std::map<std::string, std::size_t, std::less<>> path_numbers;
    ScriptMoves script_moves;
    PartMoves part_moves;
    Triggers triggers;
    TimedDisabling timed_disabling;
    TerrainChanges terrain_changes;
    std::set<TerrainChanges::LayerChunk> stale_chunks, added_chunks;
    StateHasher tile_edit_hash;
    std::map<TerrainChanges::LayerChunk, Chunk> unedited_chunks;  // as they were before their first edit
    std::set<std::size_t> replaced_paths;
};

// A periodic motion keeps its phase through a reload. A constant velocity starts again.
inline bool keeps_phase(const EntityDef& entity) {
    return entity.follow || entity.track || entity.velocity == Vec3{};
}

// Much further out, the physics' floats would overflow.
Vec3 clamp_position(Vec3 position);

}  // namespace helipad::sim
