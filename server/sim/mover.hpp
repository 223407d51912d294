#pragma once

#include <optional>
#include <span>

#include "server/sim/capsule.hpp"
#include "server/sim/obstacles.hpp"

namespace helipad::sim {

struct Hit {
    double fraction = 0;
    Gap gap;
    Obstacle* obstacle = nullptr;
};

// Moves one character's capsule among the obstacles near it, for one tick. It remembers nothing from tick to tick,
// so a position is all that a replica needs. An obstacle that leaves the capsule no way out stops being solid.
// Each obstacle must be convex. In a side-scroller the capsule must start on the wall, and carry, fall and every
// obstacle's travel must lie along it.
class Mover {
public:
    Mover(const CharacterDef& character, std::span<Obstacle> obstacles, Vec3 feet);

    void set_obstacles(std::span<Obstacle> obstacles) { obstacles_ = obstacles; }

    struct Drift {
        Vec3 motion;  // what was left of it after the last hit
        bool hit = false;
        bool landed = false;
    };
    // Moves by `carry` and `fall` while the obstacles make their own moves, which push it along.
    Drift drift(Vec3 carry, std::optional<Vec3> fall);

    // The rest see the obstacles where they have arrived.

    // Leaves what it overlaps, by at most `reach` or one step up.
    void make_room(double reach);
    // Goes along whatever is in the way, but not up what is too steep. Returns the first wall.
    std::optional<Hit> slide(Vec3 motion);
    // Slides, or goes up a step or a slope if that takes it further.
    std::optional<Hit> walk(Vec3 motion);
    // Moves down onto a floor at most `depth` below, if there is one.
    std::optional<Hit> settle(double depth);

    [[nodiscard]] Vec3 feet() const { return capsule_.feet; }
    [[nodiscard]] const Capsule& capsule() const { return capsule_; }
    [[nodiscard]] std::span<Obstacle> obstacles() const { return obstacles_; }
    [[nodiscard]] Gap gap_to(const Obstacle& obstacle) const;
    // How far up or down a walk of this length can lead.
    [[nodiscard]] double rise_within(double run) const;

private:
    [[nodiscard]] Vec3 in_plane(Vec3 v) const { return across_ ? v - *across_ * dot(v, *across_) : v; }
    [[nodiscard]] Gap in_plane(Gap gap) const;
    // Nothing if the obstacle is not solid, or lets the capsule through there.
    [[nodiscard]] std::optional<Gap> resistance_of(const Obstacle& obstacle, Vec3 offset = {}) const;
    [[nodiscard]] bool resists(const Obstacle& obstacle, const Gap& gap) const;
    [[nodiscard]] bool walkable(Vec3 normal) const { return normal.y >= least_up_; }
    [[nodiscard]] bool wedged() const;
    [[nodiscard]] std::optional<Hit> first_hit(Vec3 motion, double obstacle_share = 0) const;
    void pass_through_deep_overlaps();
    std::optional<Drift> try_drift(Vec3 carry, std::optional<Vec3> fall);
    bool step_up(Vec3 motion);

    Capsule capsule_;
    std::span<Obstacle> obstacles_;
    double step_height_;
    double least_up_;             // of a walkable normal
    std::optional<Vec3> across_;  // the normal of the wall that it keeps to
};

// The most by which a character is pushed out of something in one tick. It passes through what is deeper in.
inline constexpr double max_overlap = 0.1;

}  // namespace helipad::sim
