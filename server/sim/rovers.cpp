#include "server/sim/rovers.hpp"

#include <algorithm>
#include <utility>

#include "server/geometry/prefetch.hpp"

namespace helipad::sim {

// A path as a few evenly spaced points in the world.
class PathSketch {
public:
    explicit PathSketch(std::shared_ptr<const Path> path) : path_(std::move(path)) {
        constexpr double spacing = 2;  // metres
        constexpr double most_pieces = 4096;
        const Curve& curve = path_->curve;
        const double pieces = std::clamp(std::ceil(metres(curve.length()) / spacing), 1.0, most_pieces);
        pieces_a_unit_ = pieces / curve.length();
        // One more at the end, so that the end itself needs no special case.
        points_.resize(static_cast<std::size_t>(pieces) + 2);
        for (std::size_t i = 0; i < points_.size(); ++i) {
            points_[i] = path_->to_world(curve.position_at(static_cast<double>(i) / pieces_a_unit_, false));
        }
        measure_slack();
    }

    [[nodiscard]] Vec3 at(double progress) const {
        const double place = progress * pieces_a_unit_;
        const auto piece = static_cast<std::uint32_t>(place);
        return lerp(points_[piece], points_[piece + 1], place - piece);
    }
    void prefetch(double progress) const {
        prefetch_bytes(&points_[static_cast<std::uint32_t>(progress * pieces_a_unit_)], 2 * sizeof(Vec3));
    }
    // No follower is further from at() than this.
    [[nodiscard]] double slack() const { return slack_; }
    [[nodiscard]] double metres(double units) const {
        return path_->plane ? units / path_->plane->pixels_per_meter : units;
    }
    [[nodiscard]] bool abandoned() const { return path_.use_count() == 1; }

private:
    void measure_slack() {
        constexpr double cubic_bulge = 0.3;  // of the longest baked piece, at most
        const std::vector<Vec3> baked = path_->curve.baked_points();
        const std::span<const double> distances = path_->curve.baked_distances();
        double longest = 0;
        for (std::size_t i = 1; i < baked.size(); ++i) {
            slack_ = std::max(slack_, distance(path_->to_world(baked[i]), at(distances[i])));
            longest = std::max(longest, distances[i] - distances[i - 1]);
        }
        slack_ += cubic_bulge * metres(longest);
    }

    std::shared_ptr<const Path> path_;
    std::vector<Vec3> points_;
    double pieces_a_unit_ = 0;
    double slack_ = 0;
};

namespace {

// Clients are shown what is near by these rough bounds, so they must not be much larger than the true ones.
constexpr double most_slack = 1.5;
constexpr double most_reach = 4;

bool only_follows(const Node& node) {
    const EntityDef& def = *node.def;
    if (def.kind != Kind::mob || !node.motion || !node.motion->follow || node.guided) return false;
    const Follow& follow = *node.motion->follow;
    const bool jumps = follow.loop && !follow.ping_pong && !follow.path->curve.closed();
    return !jumps && follow.path->curve.length() > 0 && node.pieces.empty() && !node.touchable() && !def.script &&
           !def.face_movement && !def.tile_sensor;
}

double radius_around(const Shape& shape) {
    if (shape.type == ShapeType::sphere) return shape.radius;
    const Bounds box = bounds_of(shape, {});
    return length(merged(box, {-box.max, -box.min}).max);
}

}  // namespace

Rovers::Rovers(int tick_rate) : tick_rate_(tick_rate), stint_(std::max(1, tick_rate / 10)) {}

Rovers::~Rovers() = default;

// In two passes, so that the second need not wait for the points of the sketches.
void Rovers::advance(Tick tick) {
    tick_ = tick;
    due_.clear();
    for (Rover& rover : rovers_)
        if (tick > rover.until) due_.push_back({&rover});
    const auto prefetch_motion = [](const Due& due) {
        const Entity& mob = *due.rover->node;
        prefetch(&mob.motion->since);
        prefetch(&mob.motion->follow);
    };
    for (auto& [rover, progress] : looking_ahead(due_, prefetch_motion)) {
        progress = start_stint(*rover, stint_);
        rover->sketch->prefetch(progress);
    }
    for (const auto& [rover, progress] : due_) rover->centre = rover->sketch->at(progress);
}

// Returns its progress halfway from the last tick to the end of the next `ticks`.
double Rovers::start_stint(Rover& rover, Tick ticks) const {
    const Entity& mob = *rover.node;
    const Motion& motion = *mob.motion;
    rover.until = tick_ - 1 + ticks;
    const double halfway = (seconds_at(tick_ - 1, motion.since) + seconds_at(rover.until, motion.since)) / 2;
    return progress_at(*motion.follow, halfway);
}

bool Rovers::adopt(Node& node) {
    if (!only_follows(node)) return false;
    const Follow& follow = *node.motion->follow;
    const PathSketch& sketch = sketch_of(follow.path);
    const double travel = std::abs(follow.speed) * seconds_at(stint_, 0) / 2;
    const double slack = sketch.slack() + sketch.metres(travel + std::abs(follow.h_offset) + std::abs(follow.v_offset));
    const double reach = slack + radius_around(node.def->shape);
    if (slack > most_slack || reach > most_reach) return false;

    longest_reach_ = std::max(longest_reach_, reach);
    const auto index = static_cast<std::uint32_t>(rovers_.size());
    entries_.emplace(node.id, Entry{index, tick_});
    // Their first stints differ, so that every tick has its share of the later ones. Neighbours tend to share a path.
    constexpr std::uint32_t neighbours = 32;
    Rover& rover = rovers_.emplace_back(&node, node.id, node.revision, Vec3{}, reach, tick_, &sketch);
    rover.centre = sketch.at(start_stint(rover, 1 + index / neighbours % stint_));
    return true;
}

void Rovers::release(const Node& node) {
    const std::uint32_t index = entries_.at(node.id).index;
    rovers_[index] = rovers_.back();
    entries_.at(rovers_[index].id).index = index;
    rovers_.pop_back();
    entries_.erase(node.id);
}

// A suspended node has no parts and is in no index, so it can be placed without the scene.
void Rovers::catch_up(Node& node) {
    const Tick posed_at = std::exchange(entries_.at(node.id).posed_at, tick_);
    if (posed_at == tick_) return;
    Entity& mob = node;
    const Motion& motion = *mob.motion;
    node.previous = posed_at == tick_ - 1 ? mob.pose : sample(motion, seconds_at(tick_ - 1, motion.since)).pose;
    const MotionSample now = sample(motion, seconds_at(tick_, motion.since));
    const Twist twist = twist_between(node.previous, now.pose, 1.0 / tick_rate_);
    mob.pose = now.pose;
    mob.progress = now.progress;
    mob.velocity = mob.own_velocity = twist.velocity;
    mob.spin = twist.spin;
    mob.bounds = bounds_of(mob.def->shape, mob.pose);
}

const PathSketch& Rovers::sketch_of(const std::shared_ptr<const Path>& path) {
    if (const auto known = sketches_.find(path.get()); known != sketches_.end()) return *known->second;
    if (sketches_.size() >= next_weeding_) {
        std::erase_if(sketches_, [](const auto& entry) { return entry.second->abandoned(); });
        next_weeding_ = 2 * sketches_.size() + 1;
    }
    return *sketches_.emplace(path.get(), std::make_unique<PathSketch>(path)).first->second;
}

}  // namespace helipad::sim
