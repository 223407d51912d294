#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "server/sim/hasher.hpp"
#include "server/sim/scene.hpp"
#include "server/sim/spawner_def.hpp"

namespace helipad::sim {

// Sends entities off across its path at a steady rate, and knows when their time is up.
class Spawner {
public:
    struct Life {
        EntityId entity;
        Tick ends;
    };

    // `number` tells the world's spawners apart. `def` must outlive it.
    Spawner(const SpawnerDef& def, std::uint64_t seed, std::uint32_t number, Tick first_tick);

    // How many are due at the end of this step.
    std::uint64_t take_due(const Scene& scene);
    // Where the next one starts, and its velocity.
    Motion launch(const Scene& scene);
    void adopt(const Scene& scene, EntityId entity);
    // One whose life ends with this step, if it has not been removed before.
    std::optional<EntityId> take_expired(const Scene& scene);
    [[nodiscard]] std::vector<EntityId> alive(const Scene& scene);
    // Call before the interval changes, to keep the share of it that has passed.
    void count_from_now(const Scene& scene);

    [[nodiscard]] const std::shared_ptr<const EntityDef>& entity() const { return entity_; }
    // For checkpoints. The phase is the share of an interval that has passed.
    [[nodiscard]] double phase(const Scene& scene) const;
    [[nodiscard]] const std::mt19937_64& random() const { return random_; }
    [[nodiscard]] const std::deque<Life>& lives() const { return lives_; }
    void resume(double phase, const std::mt19937_64& random);
    // Oldest first. None lives longer than a new one would.
    void resume(const Scene& scene, Life life);

    void hash(Hasher& hasher) const;

    bool running = true;

private:
    double between(double low, double high);

    const SpawnerDef* def_;
    std::shared_ptr<const EntityDef> entity_;
    std::mt19937_64 random_;
    Tick first_tick_;
    double head_start_ = 0;  // in intervals
    std::uint64_t counted_ = 0;
    std::deque<Life> lives_;
};

}  // namespace helipad::sim
