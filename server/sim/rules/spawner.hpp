#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "core/movement/entities/entity_store.hpp"
#include "server/sim/rules/spawner_def.hpp"
#include "server/sim/rules/state_hasher.hpp"

namespace helipad::sim {

// Spawns entities along its path at a steady rate, and tracks their lifetimes.
class Spawner {
public:
    struct Lifetime {
        EntityId entity;
        Tick end_tick;
    };

    // `number` tells the world's spawners apart. `def` must outlive it.
    Spawner(const SpawnerDef& def, std::uint64_t seed, std::uint32_t number, Tick first_tick);

    // How many are due at the end of this step.
    std::uint64_t take_due(const EntityStore& store);
    // Where the next one starts, and its velocity.
    Motion next_motion(const EntityStore& store);
    void track(const EntityStore& store, EntityId entity);
    // One whose life ends with this step, if it has not been removed before.
    std::optional<EntityId> take_expired(const EntityStore& store);
    [[nodiscard]] std::vector<EntityId> alive(const EntityStore& store);
    // Call before the interval changes, to keep the share of it that has passed.
    void restart_timer(const EntityStore& store);

    [[nodiscard]] const std::shared_ptr<const EntityDef>& entity() const { return entity_; }
    // For checkpoints. The phase is the share of an interval that has passed.
    [[nodiscard]] double phase(const EntityStore& store) const;
    [[nodiscard]] const std::mt19937_64& random() const { return random_; }
    [[nodiscard]] const std::deque<Lifetime>& lifetimes() const { return lifetimes_; }
    void resume(double phase, const std::mt19937_64& random);
    // Oldest first. None lives longer than a new one would.
    void resume(const EntityStore& store, Lifetime lifetime);

    void hash(StateHasher& hasher) const;

    bool running = true;

private:
    double random_between(double low, double high);

    const SpawnerDef* def_;
    std::shared_ptr<const EntityDef> entity_;
    std::mt19937_64 random_;
    Tick first_tick_;
    double start_phase_ = 0;  // in intervals
    std::uint64_t counted_ = 0;
    std::deque<Lifetime> lifetimes_;
};

}  // namespace helipad::sim
