#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "server/sim/rules/scene_query.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::sim {

class Hooks;

// The most tile chunks that scripts may add to those in the definition.
inline constexpr std::size_t max_added_chunks = 4096;
// The most baked points in a path that replaces another.
inline constexpr std::size_t max_replaced_baked_points = 200'000;

// In metres from its parent.
inline constexpr double max_part_offset = 100'000;

// The queries and commands that game scripts run on a world, between steps or in Hooks::before_step. Values must be
// finite. A call that names an entity which is gone, or of the wrong kind, does nothing.
class WorldApi {
public:
    explicit WorldApi(World& world) : state_(*world.state_) {}

    // Null removes the hooks.
    void set_hooks(Hooks* hooks);

    // ---- Entities ----

    [[nodiscard]] std::shared_ptr<const EntityDef> find_template(std::string_view name) const;
    // Nothing if the world is full. What is made this way is removed when it falls out of the world.
    std::optional<EntityId> create(std::shared_ptr<const EntityDef> def, const Pose& pose);
    // Anything but a player's character, with its parts.
    void remove(EntityId id);
    // As World::place.
    void place(EntityId id, Vec3 position, std::optional<Quat> rotation);
    // A platform or a mob travels there in the next step, and its motion no longer places it. A dynamic body stops, and
    // starts its next step from there.
    void move_to(EntityId id, Vec3 position);
    // Likewise for the rotation alone. A character on foot turns at once.
    void turn_to(EntityId id, Quat rotation);
    // Applies the pending moves at once, except rotations of entities that a Motion moves.
    void finish_moves();
    void follow_path(EntityId id, const PathFollow& follow);
    [[nodiscard]] EntityId pilot_of(EntityId vehicle) const;
    [[nodiscard]] EntityId holder_of(EntityId item) const;

    // ---- Parts ----

    // Relative to its parent.
    void set_part_pose(EntityId part, const Pose& pose);
    void set_part_enabled(EntityId part, bool enabled);

    // ---- Joints ----

    // The reason why it cannot be made, or nothing. `a` is none for the world.
    std::optional<std::string> create_joint(std::string name, const JointSpec& spec, EntityId a, EntityId b);
    void remove_joint(std::string_view name);
    // To change its winch or its motor. Null if there is none.
    Joint* edit_joint(std::string_view name);
    [[nodiscard]] double joint_position(const Joint& joint) const;

    // ---- Crates and helicopters; all in the world's axes ----

    // At the start of the next step.
    void add_impulse(EntityId body, Vec3 impulse, Vec3 angular_impulse);
    void set_velocity(EntityId body, Vec3 velocity);
    void set_spin(EntityId body, Vec3 spin);
    // The next step looks at it again, even if it sleeps.
    void wake(EntityId body);
    void set_weightless(EntityId body, bool weightless);
    [[nodiscard]] bool is_weightless(EntityId body) const;

    // ---- Characters ----

    // These two are in order of id.
    [[nodiscard]] std::vector<EntityId> players() const { return characters(false); }
    [[nodiscard]] std::vector<EntityId> bots() const { return characters(true); }
    // Nothing if the world is full. The name must be free.
    std::optional<EntityId> create_bot(std::string name, std::string data, const SpawnPoint& point);
    [[nodiscard]] std::vector<EntityId> triggers_around(EntityId id) const;
    void respawn(EntityId character);
    // Adds to the velocity of a character on foot.
    void add_character_velocity(EntityId character, Vec3 velocity);
    // To read or change; null for anything else.
    MovementEffects* effects_of(EntityId character);
    [[nodiscard]] std::optional<Quat> camera_of(EntityId character) const;
    // What it holds, and whether it presses that item's button.
    [[nodiscard]] std::pair<EntityId, bool> held_item_of(EntityId character) const;

    // Sets one field of the state of a character's or a vehicle's controller.
    void set_controller_field(EntityId id, std::size_t field, double value);

    // ---- Queries. A part is returned as itself, not as its parent ----

    // From now on the world keeps the history that a `viewer` needs. With one, a query finds bodies where that player
    // saw them, and does not find the player.
    void keep_history();
    std::vector<EntityId> characters_near(Vec3 centre, double radius, EntityId viewer = EntityId::none);
    std::vector<EntityId> entities_near(Vec3 centre, double radius);
    // The scripted entities and their parts that are within ride_reach of a character's middle, with no wall between.
    // Nearest first.
    std::vector<const Entity*> within_reach_of(EntityId character);
    // Everything that overlaps the entity or its parts.
    std::vector<EntityId> overlaps_of(EntityId id);
    // Nearest first. It passes whatever it starts inside.
    std::vector<RayHit> cast_ray(RayQuery ray, EntityId viewer = EntityId::none);
    // A deterministic cost of the queries since the last call.
    std::uint64_t take_query_cost();

    // ---- Paths, tiles and spawners, which must be the world's own ----

    [[nodiscard]] std::shared_ptr<const Path> find_path(std::string_view name) const;
    // Takes the place of the path of that name. Its followers keep their progress.
    void replace_path(const std::shared_ptr<const Path>& path);
    // False if that would pass max_added_chunks.
    [[nodiscard]] bool set_tile(const TileLayer& layer, Cell cell, TileIndex tile);

    [[nodiscard]] bool is_running(std::size_t spawner) const;
    void set_running(std::size_t spawner, bool running);
    void set_interval(std::size_t spawner, double seconds);
    std::optional<EntityId> spawn(std::size_t spawner);
    // Those still alive, oldest first.
    [[nodiscard]] std::vector<EntityId> spawned_by(std::size_t spawner);

    // While it is set, nothing but create() and create_bot() changes a world without characters.
    bool read_only = false;

private:
    [[nodiscard]] std::vector<EntityId> characters(bool bots) const;

    WorldState& state_;
};

}  // namespace helipad::sim
