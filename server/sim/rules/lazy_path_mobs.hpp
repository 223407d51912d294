#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/movement/entities/sim_entity.hpp"

namespace helipad::sim {

class CoarsePath;

// Mobs that only follow a path. Their rough positions are updated ten times a second, and an exact pose is computed
// only when something asks for it. That gives the same bits as moving it on every tick.
class LazyPathMobs {
public:
    struct LazyMob {
        SimEntity* entity;
        EntityId id;
        std::uint32_t revision;
        Vec3 centre;
        double radius;     // no part of it is further from `centre`, nor was a tick ago
        Tick valid_until;  // the last tick for which that holds
        const CoarsePath* coarse_path;
    };

    explicit LazyPathMobs(int tick_rate);
    LazyPathMobs(const LazyPathMobs&) = delete;
    LazyPathMobs& operator=(const LazyPathMobs&) = delete;
    ~LazyPathMobs();

    void advance(Tick tick);
    // Takes over an entity that has just been moved to that tick, if it is such a mob.
    bool try_add(SimEntity& entity);
    void remove(const SimEntity& entity);
    // Computes a lazy mob's exact pose for the current tick.
    void update_pose(SimEntity& entity);

    [[nodiscard]] std::span<const LazyMob> all() const { return mobs_; }
    [[nodiscard]] double max_radius() const { return max_radius_; }

private:
    struct Slot {
        std::uint32_t index;  // in `mobs_`
        Tick pose_tick;       // the tick that the entity's pose is of
    };
    struct DueUpdate {
        LazyMob* mob;
        double progress = 0;
    };

    const CoarsePath& coarse_path_of(const std::shared_ptr<const Path>& path);
    [[nodiscard]] double seconds_at(Tick tick, Tick since) const {
        return static_cast<double>(tick - since) / tick_rate_;
    }
    double start_interval(LazyMob& lazy_mob, Tick ticks) const;

    int tick_rate_;
    Tick interval_;  // ticks between updates of a rough position
    Tick tick_ = 0;
    double max_radius_ = 0;
    std::vector<LazyMob> mobs_;
    boost::unordered_flat_map<EntityId, Slot> slots_;
    std::vector<DueUpdate> due_;
    std::unordered_map<const Path*, std::unique_ptr<CoarsePath>> coarse_paths_;
    std::size_t next_eviction_ = 0;
};

}  // namespace helipad::sim
