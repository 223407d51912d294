#pragma once

#include <span>

#include "core/movement/collision/obstacles.hpp"

// One-way platforms stop only a character that comes down onto them. That depends only on where the character is: one
// that overlaps it at the start of a tick is passing through, and one that does not is stopped by its top alone.
namespace helipad::sim {

// How far a character may be sunk into it and still be stopped: when standing, and when in the air.
inline constexpr double standing_tolerance = 0.02;
inline constexpr double falling_tolerance = 1e-3;
// How far a character is lowered to begin its drop through.
inline constexpr double drop_depth = 0.01;

// Whether a contact is one that a one-way obstacle resists.
bool is_on_top(const Gap& gap);
// Whether the contact is with an edge where the obstacle goes on into a facet of its own that is being passed,
// or, if it is one-way, into a one-way obstacle that is.
bool is_inner_edge(const Obstacle& obstacle, const Gap& gap, std::span<const Obstacle> obstacles);

// The capsule is where it was before the obstacles made their travel.

// One-way obstacles that it is deeper in than `slack` stop being solid.
void disable_overlapped_one_ways(std::span<Obstacle> obstacles, const Capsule& capsule, double slack);
// Whether it stands on one-way obstacles and nothing else.
bool can_drop_through(std::span<const Obstacle> obstacles, const Capsule& capsule);

}  // namespace helipad::sim
