#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/math/tile_layer.hpp"
#include "core/movement/controllers/controller.hpp"
#include "core/movement/entities/entity_def.hpp"
#include "server/sim/rules/joint_spec.hpp"
#include "server/sim/rules/spawner_def.hpp"
#include "server/sim/world/script_def.hpp"
#include "server/sim/world/shared_list.hpp"

// What a world is made from. `formats` checks every value and reference, so the simulation trusts them.
namespace helipad::sim {

// The most entities alive at one time, including parts, spawned mobs and characters.
inline constexpr std::size_t max_entities = 100'000;
// The most scripts running at one time.
inline constexpr std::size_t max_scripts = 4096;

// As its definition has it, from that tick on.
inline Motion motion_of(const EntityDef& entity, Tick since) {
    return {since, entity.pose, entity.velocity, entity.spin, entity.follow, entity.track};
}

struct SpawnPoint {
    Vec3 position;
    double yaw = 0;
};

struct RateLimit {
    double rate = 10;
    double burst = 5;
};

struct InputLimits {
    RateLimit steer{.rate = 60, .burst = 30};  // a world file defaults the rate to its tick rate
    RateLimit camera, jump, ride, dismount, tile_query, send_to, interact, grab, use;
    RateLimit room_send_to{.rate = 3000, .burst = 300};  // all clients together
};

struct WorldDef {
    std::string name;
    int tick_rate = 60;
    int snapshot_rate = 20;
    double gravity = -9.81;
    std::uint64_t seed = 1;
    double interest_radius = 150;
    int max_players = 64;
    int max_spectators = 0;
    double kill_height = -1000;
    double world_radius = 5000;
    double max_rewind = 0.5;
    InputLimits limits;
    CharacterDef character;
    std::vector<Plane> planes;
    std::vector<std::shared_ptr<const Path>> paths;
    std::vector<TileLayer> tile_layers;
    std::vector<SpawnPoint> spawn_points;  // with none, players start at the origin
    SharedList<EntityDef> entities;        // their ids are 1, 2, 3... in this order
    std::vector<JointDef> joints;
    std::vector<SpawnerDef> spawners;
    std::vector<EntityDef> templates;                       // for scripts to create
    std::shared_ptr<const ScriptDef> script;                // the world's own
    std::string data, settings;                             // for that script, as an entity's
    std::vector<std::shared_ptr<const ScriptDef>> scripts;  // all that are named above or imported, each once
    std::vector<ScriptDef> controller_files;                // ControllerDef::file_number is an index here
    std::vector<std::string> buttons{"jump"};               // of all controllers, in the order of their bits
    ControllerLoader load_controller;
};

}  // namespace helipad::sim
