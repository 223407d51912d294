#include "server/sim/rules/lazy_path_mobs.hpp"

#include <algorithm>
#include <utility>

#include "core/base/prefetch.hpp"

namespace helipad::sim {

// A path as a few evenly spaced points in the world.
class CoarsePath {
public:
    explicit CoarsePath(std::shared_ptr<const Path> path) : path_(std::move(path)) {
        constexpr double spacing = 2;  // metres
        constexpr double most_pieces = 4096;
        const Curve& curve = path_->curve;
        const double pieces = std::clamp(std::ceil(metres(curve.length()) / spacing), 1.0, most_pieces);
        pieces_per_unit_ = pieces / curve.length();
        // One more at the end, so that the end itself needs no special case.
        points_.resize(static_cast<std::size_t>(pieces) + 2);
        for (std::size_t i = 0; i < points_.size(); ++i) {
            points_[i] = path_->to_world(curve.position_at(static_cast<double>(i) / pieces_per_unit_, false));
        }
        measure_error();
    }

    [[nodiscard]] Vec3 at(double progress) const {
        const double place = progress * pieces_per_unit_;
        const auto piece = static_cast<std::uint32_t>(place);
        return lerp(points_[piece], points_[piece + 1], place - piece);
    }
    void prefetch(double progress) const {
        prefetch_bytes(&points_[static_cast<std::uint32_t>(progress * pieces_per_unit_)], 2 * sizeof(Vec3));
    }
    // No follower is further from at() than this.
    [[nodiscard]] double max_error() const { return max_error_; }
    [[nodiscard]] double metres(double units) const {
        return path_->plane ? units / path_->plane->pixels_per_meter : units;
    }
    [[nodiscard]] bool is_unused() const { return path_.use_count() == 1; }

private:
    void measure_error() {
        constexpr double cubic_bulge = 0.3;  // of the longest baked piece, at most
        const std::vector<Vec3> baked = path_->curve.baked_points();
        const std::span<const double> distances = path_->curve.baked_distances();
        double longest = 0;
        for (std::size_t i = 1; i < baked.size(); ++i) {
            max_error_ = std::max(max_error_, distance(path_->to_world(baked[i]), at(distances[i])));
            longest = std::max(longest, distances[i] - distances[i - 1]);
        }
        max_error_ += cubic_bulge * metres(longest);
    }

    std::shared_ptr<const Path> path_;
    std::vector<Vec3> points_;
    double pieces_per_unit_ = 0;
    double max_error_ = 0;
};

namespace {

// Clients are shown what is near by these rough bounds, so they must not be much larger than the true ones.
constexpr double max_position_error = 1.5;
constexpr double max_bounding_radius = 4;

bool only_follows_path(const SimEntity& entity) {
    const EntityDef& def = *entity.def;
    if (def.kind != EntityKind::mob || !entity.motion || !entity.motion->follow || entity.script_driven) return false;
    const PathFollow& follow = *entity.motion->follow;
    const bool jumps = follow.loop && !follow.ping_pong && !follow.path->curve.closed();
    return !jumps && follow.path->curve.length() > 0 && entity.children.empty() && !entity.touchable() && !def.script &&
           !def.face_movement && !def.tile_sensor && !def.disabled_times;
}

double radius_around(const Shape& shape) {
    if (shape.type == ShapeType::sphere) return shape.radius;
    const Bounds box = bounds_of(shape, {});
    return length(merged(box, {-box.max, -box.min}).max);
}

}  // namespace

LazyPathMobs::LazyPathMobs(int tick_rate) : tick_rate_(tick_rate), interval_(std::max(1, tick_rate / 10)) {}

LazyPathMobs::~LazyPathMobs() = default;

// In two passes, so that the second need not wait for the points of the coarse paths.
void LazyPathMobs::advance(Tick tick) {
    tick_ = tick;
    due_.clear();
    for (LazyMob& lazy_mob : mobs_)
        if (tick > lazy_mob.valid_until) due_.push_back({&lazy_mob});
    const auto prefetch_motion = [](const DueUpdate& due) {
        const Entity& mob = *due.mob->entity;
        prefetch(&mob.motion->since);
        prefetch(&mob.motion->follow);
    };
    for (auto& [lazy_mob, progress] : with_prefetch(due_, prefetch_motion)) {
        progress = start_interval(*lazy_mob, interval_);
        lazy_mob->coarse_path->prefetch(progress);
    }
    for (const auto& [lazy_mob, progress] : due_) lazy_mob->centre = lazy_mob->coarse_path->at(progress);
}

// Returns its progress halfway from the last tick to the end of the next `ticks`.
double LazyPathMobs::start_interval(LazyMob& lazy_mob, Tick ticks) const {
    const Entity& mob = *lazy_mob.entity;
    const Motion& motion = *mob.motion;
    lazy_mob.valid_until = tick_ - 1 + ticks;
    const double halfway = (seconds_at(tick_ - 1, motion.since) + seconds_at(lazy_mob.valid_until, motion.since)) / 2;
    return progress_at(*motion.follow, halfway);
}

bool LazyPathMobs::try_add(SimEntity& entity) {
    if (!only_follows_path(entity)) return false;
    const PathFollow& follow = *entity.motion->follow;
    const CoarsePath& coarse_path = coarse_path_of(follow.path);
    const double travel = std::abs(follow.speed) * seconds_at(interval_, 0) / 2;
    const double error =
        coarse_path.max_error() + coarse_path.metres(travel + std::abs(follow.h_offset) + std::abs(follow.v_offset));
    const double radius = error + radius_around(entity.def->shape);
    if (error > max_position_error || radius > max_bounding_radius) return false;

    max_radius_ = std::max(max_radius_, radius);
    const auto index = static_cast<std::uint32_t>(mobs_.size());
    slots_.emplace(entity.id, Slot{index, tick_});
    // Their first intervals differ, so that every tick has its share of the later ones. Neighbours tend to share a
    // path.
    constexpr std::uint32_t neighbours = 32;
    LazyMob& lazy_mob = mobs_.emplace_back(&entity, entity.id, entity.revision, Vec3{}, radius, tick_, &coarse_path);
    lazy_mob.centre = coarse_path.at(start_interval(lazy_mob, 1 + index / neighbours % interval_));
    return true;
}

void LazyPathMobs::remove(const SimEntity& entity) {
    const std::uint32_t index = slots_.at(entity.id).index;
    mobs_[index] = mobs_.back();
    slots_.at(mobs_[index].id).index = index;
    mobs_.pop_back();
    slots_.erase(entity.id);
}

// A suspended entity has no parts and is in no index, so it can be placed without the store.
void LazyPathMobs::update_pose(SimEntity& entity) {
    const Tick posed_at = std::exchange(slots_.at(entity.id).pose_tick, tick_);
    if (posed_at == tick_) return;
    Entity& mob = entity;
    const Motion& motion = *mob.motion;
    entity.previous_pose = posed_at == tick_ - 1 ? mob.pose : sample(motion, seconds_at(tick_ - 1, motion.since)).pose;
    const MotionSample now = sample(motion, seconds_at(tick_, motion.since));
    const Velocities velocities = velocities_between(entity.previous_pose, now.pose, 1.0 / tick_rate_);
    mob.pose = now.pose;
    mob.progress = now.progress;
    mob.velocity = mob.own_velocity = velocities.velocity;
    mob.spin = velocities.spin;
    mob.bounds = bounds_of(mob.def->shape, mob.pose);
}

const CoarsePath& LazyPathMobs::coarse_path_of(const std::shared_ptr<const Path>& path) {
    if (const auto found = coarse_paths_.find(path.get()); found != coarse_paths_.end()) return *found->second;
    if (coarse_paths_.size() >= next_eviction_) {
        std::erase_if(coarse_paths_, [](const auto& entry) { return entry.second->is_unused(); });
        next_eviction_ = 2 * coarse_paths_.size() + 1;
    }
    return *coarse_paths_.emplace(path.get(), std::make_unique<CoarsePath>(path)).first->second;
}

}  // namespace helipad::sim
