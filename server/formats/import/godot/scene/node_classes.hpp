#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "server/formats/import/godot/scene/scene_tree.hpp"
#include "server/formats/import/level/keywords.hpp"

// What Godot's classes of node are for.
namespace helipad::formats::godot {

// The kind of transform that a node has. An instance of a missing scene may not show it.
enum class NodeSpace : std::uint8_t { none, two_d, three_d, unknown };
NodeSpace space_of(const GodotNode& node);

enum class NodeRole : std::uint8_t {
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
    path_follow,
    remote_transform,
    animation_player,
    marker,
    joint,
    other,
};
NodeRole role_of(const GodotNode& node);
// The addon's export has no scripts and no instances, and notes both in metadata.
bool has_script(const GodotNode& node);

// False if its process mode, or the one that it inherits, is Disabled.
bool is_processed(const GodotNode& node);

// Whether its colliders count.
bool is_body(NodeRole role);

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);

}  // namespace helipad::formats::godot
