#pragma once

#include <array>
#include <string_view>

#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {

// In metres and radians a second: the most that the physics moves a body at. Mobs are not bodies.
inline constexpr double max_body_speed = 500;
inline constexpr double max_body_spin = 47;
inline constexpr double max_mob_speed = 10'000;

// In metres: the largest crate or helicopter.
inline constexpr double max_dynamic_size = 1000;
inline constexpr double max_seconds = 86'400;

inline constexpr std::array<std::string_view, 39> entity_keys{"name",           "kind",
                                                              "shape",          "position",
                                                              "rotation",       "parent",
                                                              "velocity",       "spin",
                                                              "follow",         "mass",
                                                              "damping",        "angular_damping",
                                                              "carries",        "climbable",
                                                              "always_visible", "seats",
                                                              "return_after",   "helicopter",
                                                              "face_movement",  "tile_sensor",
                                                              "color",          "data",
                                                              "script",         "rideable",
                                                              "grabbable",      "forward_camera",
                                                              "group",          "one_way",
                                                              "plane",          "settings",
                                                              "controller",     "friction",
                                                              "bounce",         "surface_velocity",
                                                              "gravity_scale",  "lock_position",
                                                              "lock_rotation",  "collision_layer",
                                                              "collision_mask"};

constexpr double speed_limit(sim::EntityKind kind) {
    return is_sensor(kind) ? max_mob_speed : max_body_speed;
}

constexpr double size_limit(sim::EntityKind kind) {
    return is_dynamic(kind) ? max_dynamic_size : max_distance;
}

// Checks the keys of an entity's table.
TomlTable entity_table(const TomlValue& value);
// Reads every key but the name. References to other entities are left for the caller to check.
sim::EntityDef read_entity(const TomlTable& table, WorldDraft& draft, sim::EntityKind default_kind);
// The same in two steps, for an imported entity. The second does not change the kind.
sim::EntityKind read_kind(const TomlTable& table, sim::EntityKind default_kind);
void apply_entity_keys(const TomlTable& table, WorldDraft& draft, sim::EntityDef& entity);
// For an entity that is spawned while the world runs, and so has no parts.
sim::EntityDef read_runtime_entity(const TomlTable& table, WorldDraft& draft, sim::EntityKind default_kind);

// Friction, bounce, gravity, locked axes and collision layers.
void read_body_properties(const TomlTable& table, sim::EntityDef& entity);
// Gives a part its parent's layers, and its surface unless the part has its own.
void inherit_body_properties(const sim::EntityDef& parent, sim::EntityDef& part);

// Keys that `value` lacks leave `shape` unchanged.
void read_shape(const TomlValue& value, WorldDraft& draft, Shape& shape, double max_size);
// In pixels.
Shape2D read_shape2d(const TomlValue& value);

}  // namespace helipad::formats
