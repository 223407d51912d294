#include "server/sim/rules/spawner.hpp"

#include <numbers>

namespace helipad::sim {
namespace {

std::mt19937_64 generator_for(std::uint64_t seed, std::uint32_t number) {
    std::seed_seq sequence{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32U), number};
    return std::mt19937_64(sequence);
}

}  // namespace

Spawner::Spawner(const SpawnerDef& def, std::uint64_t seed, std::uint32_t number, Tick first_tick)
    : def_(&def), random_(generator_for(seed, number)), first_tick_(first_tick) {
    EntityDef entity = def.entity;
    if (entity.name.empty()) entity.name = def.name;
    entity_ = std::make_shared<const EntityDef>(std::move(entity));
}

std::uint64_t Spawner::take_due(const EntityStore& store) {
    constexpr double rounding = 1e-6;
    constexpr double most = 1e18;
    const double intervals =
        start_phase_ + store.seconds_between(first_tick_, store.tick + 1) / def_->interval + rounding;
    const auto total = static_cast<std::uint64_t>(std::min(intervals, most));
    const std::uint64_t due = total - std::min(total, std::exchange(counted_, total));
    return running ? due : 0;
}

void Spawner::restart_timer(const EntityStore& store) {
    start_phase_ = phase(store);
    first_tick_ = store.tick;
    counted_ = 0;
}

double Spawner::phase(const EntityStore& store) const {
    const double passed = store.seconds_between(first_tick_, store.tick) / def_->interval;
    return std::max(0.0, start_phase_ + passed - static_cast<double>(counted_));
}

void Spawner::resume(double phase, const std::mt19937_64& random) {
    start_phase_ = phase;
    random_ = random;
}

void Spawner::resume(const EntityStore& store, Lifetime lifetime) {
    track(store, lifetime.entity);
    lifetimes_.back().end_tick = std::min(lifetimes_.back().end_tick, lifetime.end_tick);
}

// The standard fixes what the generator gives, but not what its distributions make of that.
double Spawner::random_between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(random_() >> 11U), -53);
}

Motion Spawner::next_motion(const EntityStore& store) {
    const Path& path = *def_->path;
    const double along = random_between(0, path.curve.length());
    const double turn = std::numbers::pi / 2 + random_between(-def_->spread, def_->spread);
    const double speed = random_between(def_->min_speed, def_->max_speed);
    const Vec3 ahead = path.curve.direction_at(along);

    Motion motion{.since = store.tick + 1, .spin = entity_->spin};
    motion.start.position = path.to_world(path.curve.position_at(along, true));
    if (path.plane) {
        motion.start.rotation = path.plane->rotation_for(std::atan2(ahead.y, ahead.x) + turn);
        motion.velocity = motion.start.rotation * right_axis * (speed / path.plane->pixels_per_meter);
    } else {
        // Level, and to the right of the path, as on a floor.
        motion.start.rotation = yaw_rotation(std::atan2(-ahead.x, -ahead.z) - turn);
        motion.velocity = motion.start.rotation * forward_axis * speed;
    }
    return motion;
}

void Spawner::track(const EntityStore& store, EntityId entity) {
    lifetimes_.push_back({entity, store.tick + 1 + std::max(store.ticks_in(def_->lifetime), 1U)});
}

std::optional<EntityId> Spawner::take_expired(const EntityStore& store) {
    if (lifetimes_.empty() || lifetimes_.front().end_tick > store.tick + 1) return std::nullopt;
    const EntityId entity = lifetimes_.front().entity;
    lifetimes_.pop_front();
    return entity;
}

std::vector<EntityId> Spawner::alive(const EntityStore& store) {
    std::erase_if(lifetimes_, [&](const Lifetime& lifetime) { return store.find(lifetime.entity) == nullptr; });
    std::vector<EntityId> ids;
    ids.reserve(lifetimes_.size());
    for (const Lifetime& lifetime : lifetimes_) ids.push_back(lifetime.entity);
    return ids;
}

void Spawner::hash(StateHasher& hasher) const {
    // The generator's next number stands for its state.
    std::mt19937_64 next = random_;
    hasher(counted_, next(), running, start_phase_, def_->interval);
    for (const Lifetime& lifetime : lifetimes_) hasher(lifetime.entity, lifetime.end_tick);
}

}  // namespace helipad::sim
