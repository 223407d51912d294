#include "server/sim/spawner.hpp"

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

std::uint64_t Spawner::take_due(const Scene& scene) {
    constexpr double rounding = 1e-6;
    constexpr double most = 1e18;
    const double intervals =
        head_start_ + scene.seconds_between(first_tick_, scene.tick + 1) / def_->interval + rounding;
    const auto total = static_cast<std::uint64_t>(std::min(intervals, most));
    const std::uint64_t due = total - std::min(total, std::exchange(counted_, total));
    return running ? due : 0;
}

void Spawner::count_from_now(const Scene& scene) {
    head_start_ = phase(scene);
    first_tick_ = scene.tick;
    counted_ = 0;
}

double Spawner::phase(const Scene& scene) const {
    const double passed = scene.seconds_between(first_tick_, scene.tick) / def_->interval;
    return std::max(0.0, head_start_ + passed - static_cast<double>(counted_));
}

void Spawner::resume(double phase, const std::mt19937_64& random) {
    head_start_ = phase;
    random_ = random;
}

void Spawner::resume(const Scene& scene, Life life) {
    adopt(scene, life.entity);
    lives_.back().ends = std::min(lives_.back().ends, life.ends);
}

// The standard fixes what the generator gives, but not what its distributions make of that.
double Spawner::between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(random_() >> 11U), -53);
}

Motion Spawner::launch(const Scene& scene) {
    const Path& path = *def_->path;
    const double along = between(0, path.curve.length());
    const double turn = std::numbers::pi / 2 + between(-def_->spread, def_->spread);
    const double speed = between(def_->min_speed, def_->max_speed);
    const Vec3 ahead = path.curve.direction_at(along);

    Motion motion{.since = scene.tick + 1, .spin = entity_->spin};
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

void Spawner::adopt(const Scene& scene, EntityId entity) {
    lives_.push_back({entity, scene.tick + 1 + std::max(scene.ticks_in(def_->lifetime), 1U)});
}

std::optional<EntityId> Spawner::take_expired(const Scene& scene) {
    if (lives_.empty() || lives_.front().ends > scene.tick + 1) return std::nullopt;
    const EntityId entity = lives_.front().entity;
    lives_.pop_front();
    return entity;
}

std::vector<EntityId> Spawner::alive(const Scene& scene) {
    std::erase_if(lives_, [&](const Life& life) { return scene.find(life.entity) == nullptr; });
    std::vector<EntityId> ids;
    ids.reserve(lives_.size());
    for (const Life& life : lives_) ids.push_back(life.entity);
    return ids;
}

void Spawner::hash(Hasher& hasher) const {
    // The generator's next number stands for its state.
    std::mt19937_64 next = random_;
    hasher(counted_, next(), running, head_start_, def_->interval);
    for (const Life& life : lives_) hasher(life.entity, life.ends);
}

}  // namespace helipad::sim
