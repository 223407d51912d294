#pragma once

#include <array>
#include <string_view>

#include "server/formats/sections.hpp"

namespace helipad::formats {

// In metres and radians a second: the most that the physics moves a body at. Mobs are not bodies.
inline constexpr double max_body_speed = 500;
inline constexpr double max_body_spin = 47;
inline constexpr double max_mob_speed = 10'000;

// In metres: the largest crate or helicopter.
inline constexpr double max_loose_size = 1000;
inline constexpr double max_seconds = 86'400;

inline constexpr std::array<std::string_view, 30> entity_keys{
    "name",          "kind",           "shape",          "position", "rotation",     "parent",
    "velocity",      "spin",           "follow",         "mass",     "damping",      "angular_damping",
    "carries",       "climbable",      "always_visible", "seats",    "return_after", "helicopter",
    "face_movement", "tile_sensor",    "color",          "data",     "script",       "rideable",
    "grabbable",     "forward_camera", "group",          "one_way",  "plane",        "settings"};

constexpr double top_speed(sim::Kind kind) {
    return kind == sim::Kind::mob ? max_mob_speed : max_body_speed;
}

constexpr double top_size(sim::Kind kind) {
    return is_loose(kind) ? max_loose_size : max_distance;
}

// Checks the keys of an entity's table.
Table entity_table(const Value& value);
// All but the name. References to other entities are left for the caller to check.
sim::EntityDef read_entity(const Table& table, Draft& draft, sim::Kind default_kind);
// The same in two steps, for an entity that an editor has begun. The second leaves the kind alone.
sim::Kind read_kind(const Table& table, sim::Kind default_kind);
void read_entity_over(const Table& table, Draft& draft, sim::EntityDef& entity);
// For one that is made while the world runs, and so has no parts.
sim::EntityDef read_lone_entity(const Table& table, Draft& draft, sim::Kind default_kind);

// Keeps what `value` does not say.
void read_shape(const Value& value, Draft& draft, Shape& shape, double max_size);
// In pixels.
Shape2D read_shape2d(const Value& value);

}  // namespace helipad::formats
