#pragma once

#include <vector>

#include "server/formats/sections.hpp"

namespace helipad::formats {

// In metres and radians a second: the most that the physics moves a body at. Mobs are not bodies.
inline constexpr double max_body_speed = 500;
inline constexpr double max_body_spin = 47;
inline constexpr double max_mob_speed = 10'000;

// Checks the keys of an entity's table.
Table entity_table(const Value& value);
// All but the name. References to other entities are left for the caller to check.
sim::EntityDef read_entity(const Table& table, Draft& draft, sim::Kind default_kind);

// Keeps what `value` does not say.
void read_shape(const Value& value, Shape& shape, double max_size);
// In pixels.
Shape2D read_shape2d(const Value& value);

}  // namespace helipad::formats
