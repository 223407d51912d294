#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/sim/rules/state_hasher.hpp"
#include "server/sim/rules/world_entity_store.hpp"

namespace helipad::sim {

// Teleports any entity but a part. It is left at rest unless it has a Motion. A character must be on foot.
// A Motion continues from there at tick `since`, but without its path.
void teleport_entity(EntityStore& store, SimEntity& entity, const Pose& pose, Tick since);

struct RespawnPoint {
    EntityId entity;
    Pose start;
    bool remove_when_lost = false;
    // Where a dynamic body first came to rest by itself, relative to the deck if it did so on one.
    std::optional<Pose> rest_pose;
    EntityId deck = EntityId::none;
    bool disturbed = false;
    std::uint32_t ticks_away = 0;
};

// Respawns entities that fall out of the world, leave its radius, are trapped in fixed geometry, or were left elsewhere
// for too long.
class Respawns {
public:
    Respawns(double kill_height, double world_radius) : kill_height_(kill_height), world_radius_(world_radius) {}

    // The entity's current pose becomes its respawn point. With `remove_when_lost`, it is removed instead when it
    // leaves the world.
    void add(const SimEntity& entity, bool remove_when_lost);
    // Replaces the point that add() has just made, if it made one.
    void restore(const RespawnPoint& point);
    [[nodiscard]] const RespawnPoint* find(EntityId id) const;
    [[nodiscard]] bool is_outside(Vec3 position) const;
    [[nodiscard]] std::optional<Pose> start_of(EntityId id) const;
    // The entity has been moved on purpose, so where it comes to rest next is not where it started.
    void mark_disturbed(EntityId id);
    // Respawns what needs it, and returns the lost entities that the caller must remove.
    [[nodiscard]] std::vector<EntityId> update(WorldEntityStore& store);
    void hash(StateHasher& hasher) const;

private:
    // False if there is no need to look again until the body is woken.
    bool check(WorldEntityStore& store, RespawnPoint& point, std::vector<EntityId>& lost) const;
    static bool is_overdue(WorldEntityStore& store, const SimEntity& body, RespawnPoint& point);
    static void respawn(WorldEntityStore& store, SimEntity& entity, RespawnPoint& point);

    double kill_height_, world_radius_;
    std::vector<RespawnPoint> points_;              // in order of id
    std::vector<std::uint32_t> watched_;            // the indexes in `points_` that need a check on each tick
    std::optional<std::uint64_t> watched_version_;  // the store's add_remove_count plus its wake_count
};

}  // namespace helipad::sim
