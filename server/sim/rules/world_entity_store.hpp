#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/movement/entities/entity_store.hpp"
#include "server/sim/rules/lazy_path_mobs.hpp"

namespace helipad::sim {

// The server's store. It adds what only the rules need: the lists of all entities and of mobs, and lazy path mobs.
class WorldEntityStore final : public EntityStore {
public:
    using EntityStore::EntityStore;

    // These three are not const, because they update the poses of the lazy path mobs that they return.
    [[nodiscard]] SimEntity* find(EntityId id) {
        SimEntity* const entity = EntityStore::find(id);
        if (entity != nullptr && entity->suspended) lazy_mobs_.update_pose(*entity);
        return entity;
    }
    [[nodiscard]] SimEntity& entity_of(const LazyPathMobs::LazyMob& lazy_mob);
    [[nodiscard]] std::span<const Entity* const> entities();

    // Call after the kinematic entities have moved. Advances the lazy path mobs, and makes lazy any mob that qualifies.
    void advance_lazy_mobs();

    [[nodiscard]] const LazyPathMobs& lazy_mobs() const { return lazy_mobs_; }
    // Mobs and their parts, and parts that are mobs, but no lazy ones.
    [[nodiscard]] std::span<SimEntity* const> mobs() const { return mobs_; }

    std::uint64_t add_remove_count = 0;  // grows whenever an entity is added or removed

private:
    void on_added(SimEntity& entity) override;
    void on_removing(SimEntity& entity) override;
    void on_resumed(SimEntity& entity) override;

    std::vector<const Entity*> entities_;
    std::vector<SimEntity*> mobs_;
    LazyPathMobs lazy_mobs_{tick_rate};
};

}  // namespace helipad::sim
