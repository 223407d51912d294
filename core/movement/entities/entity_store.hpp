#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/prefetch.hpp"
#include "core/movement/collision/capsule.hpp"
#include "core/movement/collision/obstacles.hpp"
#include "core/movement/collision/tile_colliders.hpp"
#include "core/movement/controllers/controller_runner.hpp"
#include "core/movement/entities/sim_entity.hpp"

namespace helipad::sim {

// The entities and tiles that movement works on: all of them in a World, and some in a Replica.
// Every list is in order of id.
class EntityStore {
public:
    EntityStore(int ticks_per_second, double gravity_y, CharacterDef characters, Tick first_tick);
    EntityStore(const EntityStore&) = delete;
    EntityStore& operator=(const EntityStore&) = delete;
    virtual ~EntityStore() = default;

    SimEntity& add(EntityId id, std::shared_ptr<const EntityDef> def, MoveType move_type, const Pose& pose,
                   const std::optional<Motion>& motion = {});
    SimEntity& add_part(EntityId id, std::shared_ptr<const EntityDef> def, SimEntity& parent);
    // With its parts.
    void remove(SimEntity& entity);
    // The part becomes a kinematic entity of its own, which can carry riders. Its owner must move it from then on.
    void detach_part(SimEntity& part);
    void set_local_pose(SimEntity& part, const Pose& pose);
    void set_disabled(SimEntity& part, bool disabled);
    // The name must be free, and the ends must exist. A joint goes when either of its ends does.
    void add_joint(std::string name, Joint joint);
    void remove_joint(std::string_view name);
    void set_move_type(SimEntity& entity, MoveType move_type);
    // Makes sure that every tick moves it.
    void make_kinematic(SimEntity& entity);
    // Call when the chunk has changed. The layer must outlive the store, or be removed from it.
    void update_chunk(const TileLayer& layer, Cell chunk);
    void remove_layer(const TileLayer& layer);

    // The entity wakes, and its bounds, its parts and the index of obstacles follow.
    void move(SimEntity& entity, const Pose& pose, const Velocities& velocities);
    // Likewise, with the velocity and spin that it has.
    void move(SimEntity& entity, const Pose& pose) { move(entity, pose, {entity.velocity, entity.spin}); }
    // Teleports an entity and whatever rides it.
    void teleport(SimEntity& entity, const Pose& pose);
    // Turns a character that is on foot.
    void set_yaw(SimEntity& entity, double yaw);
    // These two are for a dynamic body, in the world's axes. They leave the index of obstacles alone, so that many
    // scripts can move and look around in one tick.
    void set_velocity(SimEntity& body, Vec3 velocity);
    void set_spin(SimEntity& body, Vec3 spin);
    void set_motion(SimEntity& entity, const Motion& motion);
    // From now on no motion says where it is.
    void clear_motion(SimEntity& entity);
    // The vehicle wakes.
    void set_occupant(SimEntity& vehicle, std::uint32_t seat, EntityId occupant);
    // The only way to change a dynamic body's own state. The body wakes.
    DynamicState& edit_body(SimEntity& body) {
        wake(body);
        return const_cast<DynamicState&>(*body.dynamic);
    }
    // Whatever rides the entity goes on by itself, as fast as it went.
    void release_riders(const SimEntity& entity);
    // Its rigid body is made again, from the entity, before the next step.
    void recreate_body(SimEntity& entity);
    // Adds the bodies that the physics has woken to active_bodies().
    void collect_woken();
    // Call when active bodies have been marked as asleep.
    void prune_active_bodies();

    // A suspended entity's pose may be out of date.
    [[nodiscard]] SimEntity* find(EntityId id) const;
    [[nodiscard]] std::size_t size() const { return by_id_.size(); }
    [[nodiscard]] std::span<SimEntity* const> all(MoveType move_type) const {
        return by_move_type_.at(static_cast<std::size_t>(move_type));
    }
    // The dynamic bodies that are not asleep.
    [[nodiscard]] std::span<SimEntity* const> active_bodies() const { return active_bodies_; }
    // Replaces the contents of `found`.
    void find_obstacles(const Bounds& region, std::vector<Obstacle>& found);
    // Only those that something with this filter collides with.
    void find_obstacles(const Bounds& region, CollisionFilter filter, std::vector<Obstacle>& found);

    // For a loop over one of those lists that reads most of each entity. It fetches the next ones from memory
    // meanwhile.
    static void for_each(std::span<SimEntity* const> entities, const auto& visit) {
        const auto early = [](const SimEntity* entity) { prefetch(entity); };
        const auto late = [](const SimEntity* entity) {
            if (entity->character_state) return prefetch(entity->character_state.get());
            prefetch(entity->def.get());
            prefetch(entity->dynamic.get());
            if (entity->motion && entity->motion->follow) prefetch(entity->motion->follow->path.get());
        };
        for (SimEntity* entity : with_prefetch(entities, early, late)) visit(*entity);
    }

    // Of a character of the usual height.
    [[nodiscard]] Capsule capsule_at(Vec3 feet) const { return {feet, character.radius, character.height}; }
    [[nodiscard]] Capsule capsule_at(Vec3 feet, const Entity& of) const {
        return {feet, character.radius, of.controller ? of.controller->height : character.height};
    }
    [[nodiscard]] std::uint32_t ticks_in(double seconds) const;
    [[nodiscard]] std::uint32_t carry_grace_ticks() const { return ticks_in(character.carry_grace); }
    [[nodiscard]] double seconds_between(Tick from, Tick to) const {
        return static_cast<double>(to - from) / tick_rate;
    }

    const int tick_rate;
    const double dt;
    const double gravity;
    const CharacterDef character;
    Tick tick;                       // during a step, the one that it starts from
    std::uint64_t change_count = 0;  // grows whenever an entity is added, moved or removed
    std::uint64_t wake_count = 0;    // and this whenever a sleeping one wakes

    bool has_conveyors = false;  // or has had

    std::map<std::string, Joint, std::less<>> joints;
    TileColliders tile_colliders;
    ControllerRunner controllers;
    std::vector<ContactReport> character_contacts;  // of dynamic bodies that have a script, in this tick, by body
    std::vector<Obstacle> nearby;                   // scratch space, so that a tick need not allocate

    // Null while there is no dynamic body.
    std::unique_ptr<Physics> physics;
    std::vector<EntityId> pending_bodies;
    bool tile_bodies_pending = false;  // also under bodies that sleep

protected:
    // A subclass may mark kinematic entities that touch nothing as suspended, and then places them itself. This takes
    // them out of all(). One is resumed as soon as the store is asked to change it.
    void drop_suspended();

private:
    virtual void on_added(SimEntity& /*entity*/) {}
    virtual void on_removing(SimEntity& /*entity*/) {}
    virtual void on_resumed(SimEntity& /*entity*/) {}

    SimEntity& create(EntityId id, std::shared_ptr<const EntityDef> def, MoveType move_type, SimEntity* parent);
    [[nodiscard]] SimEntity*& cache_slot(EntityId id) const {
        return lookup_cache_[static_cast<std::size_t>(id) & (lookup_cache_.size() - 1)];
    }
    void on_moved(SimEntity& entity);
    void on_part_changed(SimEntity& part);
    void count_joint(const Joint& joint, bool added);
    void wake(SimEntity& entity);
    void resume(SimEntity& entity);
    void destroy_body(BodyId& body);
    void invalidate_index(const SimEntity& entity);
    void rebuild_fixed_index();
    void rebuild_moving_index();

    boost::unordered_flat_map<EntityId, std::unique_ptr<SimEntity>> by_id_;
    // The entity last found for each value of an id's low bits. Entities that were made together lie together here.
    mutable std::vector<SimEntity*> lookup_cache_{nullptr};
    std::array<std::vector<SimEntity*>, static_cast<std::size_t>(MoveType::part) + 1> by_move_type_;
    std::vector<SimEntity*> active_bodies_;

    ObstacleIndex fixed_index_, moving_index_;
    bool fixed_stale_ = true;
    bool moving_stale_ = true;
    bool has_filters_ = false;  // other than the default
    std::uint32_t last_joint_id_ = 0;
};

// These two keep a list of entities in order of id.
template <typename Pointer>
void insert_by_id(std::vector<Pointer>& list, SimEntity& entity) {
    list.insert(std::ranges::upper_bound(list, entity.id, {}, &Entity::id), &entity);
}

template <typename Pointer>
void erase_by_id(std::vector<Pointer>& list, const SimEntity& entity) {
    const auto found = std::ranges::lower_bound(list, entity.id, {}, &Entity::id);
    if (found != list.end() && *found == &entity) list.erase(found);
}

}  // namespace helipad::sim
