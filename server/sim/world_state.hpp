#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/sim/collisions.hpp"
#include "server/sim/definition.hpp"
#include "server/sim/dynamics.hpp"
#include "server/sim/facing.hpp"
#include "server/sim/homes.hpp"
#include "server/sim/hooks.hpp"
#include "server/sim/mob_hits.hpp"
#include "server/sim/probe.hpp"
#include "server/sim/script_moves.hpp"
#include "server/sim/spawner.hpp"
#include "server/sim/tile_sensors.hpp"
#include "server/sim/world.hpp"
#include "server/sim/world_scene.hpp"

namespace helipad::sim {

// All of a world, for World and its friends to work on.
struct WorldState {
    // It has no entities yet.
    WorldState(WorldDef world, Tick first_tick);

    void step();

    void add_defined_entities();
    // How an entity of the definition moves, if it appears now.
    [[nodiscard]] Motion defined_motion(const EntityDef& entity) const;
    Node& add_entity(EntityId id, std::shared_ptr<const EntityDef> entity, const Motion& motion);
    void enrol(const Node& node, bool expendable = false);
    void run_spawner(Spawner& spawner);
    std::optional<EntityId> spawn(Spawner& spawner);
    // Anything but a character.
    void remove(Node& node);
    // Likewise, and forgets its name. False for a character, or if there is none.
    bool discard(EntityId entity);
    void forget_name(const Node& node);
    void place(EntityId entity, Vec3 position, std::optional<Quat> rotation);
    void let_go(Node& character);
    // Makes the colliders and the sensors agree with edited tiles.
    void flush_tiles();

    void report_seat(const Node& character, bool boarded);
    void tell(const Happening& happening) const;
    void tell_touches(std::span<const Event> fresh) const;
    void tell_steer(const Node& character) const;
    void tell_camera(const Node& character) const;

    EntityId new_id() { return static_cast<EntityId>(++last_id); }
    [[nodiscard]] bool has_room(std::size_t reserve) const;
    // It leaves room for the players who may still join.
    [[nodiscard]] bool has_room_beside_players() const;
    [[nodiscard]] Node* find(std::string_view name);
    [[nodiscard]] Node* find_character(EntityId id);

    WorldDef def;
    WorldScene scene;
    Dynamics dynamics{make_jolt_physics};
    Facings facings;
    Homes homes;
    MobHits mob_hits;
    TileSensors tile_sensors;
    std::vector<Spawner> spawners;

    std::multimap<std::string, EntityId, std::less<>> names;  // of the definition's entities, then of characters
    std::vector<Event> events;
    std::map<EntityId, EntityId> successors;
    Tick epoch;  // when the first of this world's predecessors began
    std::uint32_t last_id = 0;
    std::size_t joins = 0;
    std::map<EntityId, std::string> recipes;  // of what World::add has made

    // For a game's own rules.
    Hooks* hooks = nullptr;
    Probe probe{scene};
    Collisions collisions;
    std::map<std::string, std::shared_ptr<const EntityDef>, std::less<>> templates;
    std::map<std::string, std::size_t, std::less<>> path_numbers;
    ScriptMoves moves;
    TerrainChanges terrain_changes;
    std::set<TerrainChanges::LayerChunk> stale_chunks, added_chunks;
    Hasher tile_edits;
    std::map<TerrainChanges::LayerChunk, Chunk> unedited_chunks;  // as they were before their first edit
    std::set<std::size_t> replaced_paths;
};

// What goes round and round keeps its phase through a reload. What drifts away starts again.
inline bool keeps_phase(const EntityDef& entity) {
    return entity.follow || entity.track || entity.velocity == Vec3{};
}

// Much further out, the physics' floats would overflow.
Vec3 within_floats(Vec3 position);

}  // namespace helipad::sim
