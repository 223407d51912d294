#pragma once

#include <optional>

#include "server/sim/mover.hpp"

namespace helipad::sim {

// The ladder that a character has within reach; of several, the one that leads highest.
struct Hold {
    const Obstacle* ladder = nullptr;
    Gap gap;
    double top = 0;  // its height in the world
};

// Lets a character stand on top of ladders that it could otherwise pass through. Call before it drifts.
void make_ladder_tops_solid(const Mover& mover);
// The ladder that a character takes hold of, when it steers `forward` (or back, if negative) and heads that way.
std::optional<Hold> take_hold(const Mover& mover, double forward, Vec3 heading);
// In a side-scroller: up takes hold of a ladder, and down of one that is underfoot.
std::optional<Hold> take_hold_from_side(const Mover& mover, double up, bool grounded);
// The ladder that a climbing character still holds.
std::optional<Hold> keep_hold(const Mover& mover);
// Moves up or down by `rise`. False if that reaches the ladder's top, or a floor on the way down.
bool climb(Mover& mover, const Hold& hold, double rise);
// In a side-scroller, draws a character into the ladder. True if it must go further in before it can go down.
bool line_up(Mover& mover, const Hold& hold, double rise);
// At the top, brings a character onto the landing even if its heading, as on a turning ship, no longer leads there.
void step_off_top(Mover& mover, const Hold& hold, Vec3 heading);

}  // namespace helipad::sim
