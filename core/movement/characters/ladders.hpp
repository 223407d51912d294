#pragma once

#include <optional>

#include "core/movement/collision/capsule_sweeper.hpp"

namespace helipad::sim {

// The ladder that a character has within reach; of several, the one that leads highest.
struct LadderGrip {
    const Obstacle* ladder = nullptr;
    Gap gap;
    double top = 0;  // its height in the world
};

// Lets a character stand on top of ladders that it could otherwise pass through. Call before move_with_obstacles().
void make_ladder_tops_solid(const CapsuleSweeper& sweeper);
// The ladder that a character takes hold of, when it steers `forward` (or back, if negative) and heads that way.
std::optional<LadderGrip> grab_ladder(const CapsuleSweeper& sweeper, double forward, Vec3 heading);
// In a side-scroller: up takes hold of a ladder, and down of one that is underfoot.
std::optional<LadderGrip> grab_ladder_from_side(const CapsuleSweeper& sweeper, double up, bool grounded);
// The ladder that a climbing character still holds.
std::optional<LadderGrip> current_ladder_grip(const CapsuleSweeper& sweeper);
// Moves up or down by `rise`. False if that reaches the ladder's top, or a floor on the way down.
bool climb_ladder(CapsuleSweeper& sweeper, const LadderGrip& grip, double rise);
// In a side-scroller, draws a character into the ladder. True if it must go further in before it can go down.
bool align_with_ladder(CapsuleSweeper& sweeper, const LadderGrip& grip, double rise);
// At the top, brings a character onto the landing even if its heading, as on a turning ship, no longer leads there.
void step_off_ladder_top(CapsuleSweeper& sweeper, const LadderGrip& grip, Vec3 heading);

}  // namespace helipad::sim
