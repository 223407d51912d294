#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "server/formats/godot/tree.hpp"
#include "server/formats/level/words.hpp"

// What Godot's classes of node are for.
namespace helipad::formats::godot {

// The kind of transform that a node has. An instance of a missing scene may not show it.
enum class Space : std::uint8_t { none, flat, spatial, unknown };
Space space_of(const Node& node);

enum class Role : std::uint8_t {
    group,
    overlay,  // drawn on the screen or behind the level, with all that is below it
    static_body,
    animatable_body,
    rigid_body,
    character,
    area,
    collider,
    csg,
    grid_map,
    tile_map,
    path,
    follower,
    remote,
    animation_player,
    marker,
    other,
};
Role role_of(const Node& node);
// Whether its colliders count.
bool is_body(Role role);

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);

}  // namespace helipad::formats::godot
