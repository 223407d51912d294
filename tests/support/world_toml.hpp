#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

// Pieces of world files. Join them with +, after any top-level keys.
namespace helipad::testing {

inline std::string entity_toml(std::string_view name, std::string_view kind, std::string_view size,
                               std::string_view position, std::string_view more = "") {
    return fmt::format(
        "[[entity]]\nname = '{}'\nkind = '{}'\nshape = {{ type = 'box', size = {} }}\nposition = {}\n{}\n", name, kind,
        size, position, more);
}

inline std::string spawn_toml(std::string_view position) {
    return fmt::format("[[spawn_point]]\nposition = {}\n", position);
}

inline std::string ground_toml() {
    return entity_toml("ground", "solid", "[4000, 1, 4000]", "[0, -0.5, 0]");
}

inline std::string helicopter_toml(std::string_view position = "[3, 0.75, 0]", std::string_view name = "craft") {
    return entity_toml(name, "helicopter", "[2, 1.5, 5]", position,
                       "mass = 800\nseats = [[0, -0.5, -1], [0, -0.5, 1]]\nhelicopter = "
                       "{ power = 6, torque_power = 4, drag = 30, angular_drag = 3000, power_filter_factor = 2 }");
}

inline std::string shipped_character_toml(std::string_view name) {
    return fmt::format("[character]\ncontroller = 'helipad:{}'\n", name);
}

// The same helicopter, as a crate with a controller.
inline std::string controlled_helicopter_toml(std::string_view position = "[3, 0.75, 0]") {
    return entity_toml("craft", "crate", "[2, 1.5, 5]", position,
                       "mass = 800\nseats = [[0, -0.5, -1], [0, -0.5, 1]]\ncontroller = 'helipad:helicopter'\ndata = "
                       "{ power = 6, torque_power = 4, drag = 30, angular_drag = 3000, power_filter_factor = 2 }");
}

inline std::string car_toml(std::string_view position = "[3, 0.727, 0]") {
    return entity_toml("craft", "crate", "[1.8, 0.6, 3.8]", position,
                       "mass = 900\nseats = [[0, 0, 0]]\ncontroller = 'helipad:car'");
}

// On a sea at y = 0, beside a pier with a spawn point.
inline std::string boat_toml() {
    return entity_toml("craft", "crate", "[2, 0.8, 4.4]", "[3, 0.15, 0]",
                       "mass = 500\nseats = [[0, 0, 0]]\ncontroller = 'helipad:boat'") +
           entity_toml("pier", "solid", "[1, 0.2, 1]", "[0, 2.2, 0]") + spawn_toml("[0, 2.3, 0]");
}

// A wide deck whose top is at 0.25, with a spawn point on it.
inline std::string deck_toml(std::string_view movement) {
    return entity_toml("deck", "platform", "[60, 0.5, 60]", "[0, 0, 0]", movement) + spawn_toml("[3, 0.25, 0]");
}

// A wall plane 2 m ahead of the origin, with a ladder of 1 m tiles from x = -0.5 to 0.5, 12 m high.
inline std::string ladder_toml() {
    return R"([[plane]]
name = "wall"
kind = "wall"
origin = [-1.5, 12, -2]
pixels_per_meter = 16
[[tile_layer]]
name = "wall"
plane = "wall"
rows = ["#H#", "#H#", "#H#", "#H#", "#H#", "#H#", "#H#", "#H#", "#H#", "#H#", "#H#", "#H#"]
legend = { "#" = { name = "stone", solid = true }, "H" = { name = "ladder", climbable = true, data = { b = 1, a = 2 } } }
)";
}

}  // namespace helipad::testing
