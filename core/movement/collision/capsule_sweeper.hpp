#pragma once

#include <optional>
#include <span>

#include "core/movement/collision/capsule.hpp"
#include "core/movement/collision/obstacles.hpp"

namespace helipad::sim {

struct ObstacleHit {
    double fraction = 0;
    Gap gap;
    Obstacle* obstacle = nullptr;
};

// Moves one character's capsule among the obstacles near it, for one tick. It remembers nothing from tick to tick,
// so a position is all that a replica needs. An obstacle that leaves the capsule no way out stops being solid,
// unless it is fixed. Each obstacle must be convex. In a side-scroller the capsule must start on the wall, and carry,
// fall and every obstacle's travel must lie along it.
class CapsuleSweeper {
public:
    CapsuleSweeper(const CharacterDef& character, std::span<Obstacle> obstacles, Vec3 feet);

    void set_obstacles(std::span<Obstacle> obstacles) { obstacles_ = obstacles; }
    void set_height(double height) { capsule_.height = height; }

    // Call before move_with_obstacles(). False if the capsule is deep in something fixed.
    [[nodiscard]] bool pass_through_deep_overlaps();

    struct MoveResult {
        Vec3 motion;  // the motion that was left after the last hit
        bool hit = false;
        bool landed = false;
    };
    // Moves by `carry` and `fall` while the obstacles make their own moves, which push it along, at most
    // `max_deviation` off that course.
    MoveResult move_with_obstacles(Vec3 carry, std::optional<Vec3> fall, double max_deviation);

    // The functions below see the obstacles after their moves.

    // Moves out of what it overlaps, by at most `reach` or one step up. False if it is left in something fixed.
    [[nodiscard]] bool depenetrate(double reach);
    // Goes along whatever is in the way, but not up what is too steep. Returns the first wall.
    std::optional<ObstacleHit> slide(Vec3 motion);
    // Slides, or goes up a step or a slope if that takes it further.
    std::optional<ObstacleHit> walk(Vec3 motion);
    // Moves down onto a floor at most `depth` below, if there is one.
    std::optional<ObstacleHit> snap_to_floor(double depth);

    // Whether the capsule could grow by so much.
    [[nodiscard]] bool has_headroom(double growth) const { return !first_hit(up_axis * growth); }
    // The normal of the nearest upright surface that it touches.
    [[nodiscard]] std::optional<Vec3> touched_wall() const;

    [[nodiscard]] Vec3 feet() const { return capsule_.feet; }
    [[nodiscard]] const Capsule& capsule() const { return capsule_; }
    [[nodiscard]] std::span<Obstacle> obstacles() const { return obstacles_; }
    [[nodiscard]] bool walkable(Vec3 normal) const { return normal.y >= min_walkable_normal_y_; }
    [[nodiscard]] Gap gap_to(const Obstacle& obstacle) const;
    // How far up or down a slope and one step can lead in a walk of this length.
    [[nodiscard]] double rise_within(double run) const;
    // How far up stairs can lead in such a walk, before their last step.
    [[nodiscard]] double climb_within(double run) const;
    // Whether it reaches into the capsule from behind a side-scroller's wall, or from in front, and so is passed.
    [[nodiscard]] bool is_backdrop(const Obstacle& obstacle) const;

private:
    [[nodiscard]] Vec3 in_plane(Vec3 v) const { return wall_normal_ ? v - *wall_normal_ * dot(v, *wall_normal_) : v; }
    [[nodiscard]] Gap in_plane(Gap gap) const;
    // Nothing if the obstacle is not solid, or lets the capsule through there.
    [[nodiscard]] std::optional<Gap> blocking_gap(const Obstacle& obstacle, Vec3 offset = {}) const;
    [[nodiscard]] bool blocks(const Obstacle& obstacle, const Gap& gap) const;
    [[nodiscard]] bool is_wedged() const;
    [[nodiscard]] std::optional<ObstacleHit> first_hit(Vec3 motion, double obstacle_share = 0,
                                                       SqueezePriority min_priority = SqueezePriority::dynamic) const;
    void move_until(SqueezePriority min_priority, Vec3 motion);
    std::optional<ObstacleHit> walk_below(double highest, Vec3 motion);
    std::optional<MoveResult> try_move_with_obstacles(Vec3 carry, std::optional<Vec3> fall, double max_deviation);
    bool step_up(Vec3 motion);

    Capsule capsule_;
    std::span<Obstacle> obstacles_;
    double step_height_;
    double min_walkable_normal_y_;     // from the maximum slope
    std::optional<Vec3> wall_normal_;  // the normal of the wall that it keeps to
};

// A push moves a character at most this many times as far as what pushes it, or a narrow wedge would shoot it out.
inline constexpr double max_push_ratio = 3;
// The most by which a character is pushed out of something in one tick. What is deeper in it passes
// through, or is moved out of by find_free_spot().
inline constexpr double max_overlap = 0.1;

}  // namespace helipad::sim
