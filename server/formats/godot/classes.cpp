#include "server/formats/godot/classes.hpp"

#include <algorithm>
#include <map>

namespace helipad::formats::godot {
namespace {

bool is_overlay(const Node& node) {
    const std::string_view type = node.type;
    // Games draw their whole level through these.
    if (node.parent == nullptr || type == "SubViewportContainer") return false;
    return is_one_of(type, {"CanvasLayer", "ParallaxBackground", "ParallaxLayer", "Parallax2D", "Control", "Panel",
                            "Label", "Window"}) ||
           type.ends_with("Container") || type.ends_with("Rect") || node["layout_mode"] || node["anchors_preset"] ||
           node["offset_right"];
}

}  // namespace

Space space_of(const Node& node) {
    const std::string_view type = node.type;
    if (type.starts_with("NavigationAgent")) return Space::none;
    if (type.ends_with("2D") ||
        is_one_of(type, {"TileMap", "TileMapLayer", "CanvasGroup", "CanvasModulate", "BackBufferCopy"}))
        return Space::flat;
    if (type.ends_with("3D") || node.gap == Node::Gap::model || node["transform"].is_call("Transform3D") ||
        is_one_of(type, {"GridMap", "Decal", "FogVolume", "ReflectionProbe", "VoxelGI", "LightmapGI"}))
        return Space::spatial;
    if (!type.empty()) return Space::none;
    return node["position"].is_call("Vector2") || node.cell_centre != Vec2{} ? Space::flat : Space::unknown;
}

Role role_of(const Node& node) {
    static const std::map<std::string_view, Role> roles{
        {"Node", Role::group},
        {"StaticBody", Role::static_body},
        {"AnimatableBody", Role::animatable_body},
        {"RigidBody", Role::rigid_body},
        {"VehicleBody", Role::rigid_body},
        {"CharacterBody", Role::character},
        {"Area", Role::area},
        {"CollisionShape", Role::collider},
        {"CollisionPolygon", Role::collider},
        {"GridMap", Role::grid_map},
        {"TileMap", Role::tile_map},
        {"TileMapLayer", Role::tile_map},
        {"Path", Role::path},
        {"PathFollow", Role::follower},
        {"RemoteTransform", Role::remote},
        {"AnimationPlayer", Role::animation_player},
        {"Marker", Role::marker},
    };
    std::string_view type = node.type;
    if (type.starts_with("CSG")) return Role::csg;
    if (type.ends_with("2D") || type.ends_with("3D")) type.remove_suffix(2);
    const auto found = roles.find(type);
    if (found != roles.end()) return found->second;
    if (is_overlay(node)) return Role::overlay;
    return type.empty() ? Role::group : Role::other;
}

bool is_body(Role role) {
    return role == Role::static_body || role == Role::animatable_body || role == Role::rigid_body ||
           role == Role::character || role == Role::area;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

}  // namespace helipad::formats::godot
