#include "server/formats/import/godot/scene/node_classes.hpp"

#include <algorithm>
#include <map>

namespace helipad::formats::godot {
namespace {

bool is_overlay(const GodotNode& node) {
    const std::string_view type = node.type;
    // Games draw their whole level through these.
    if (node.parent == nullptr || type == "SubViewportContainer") return false;
    return is_one_of(type, {"CanvasLayer", "ParallaxBackground", "ParallaxLayer", "Parallax2D", "Control", "Panel",
                            "Label", "Window"}) ||
           type.ends_with("Container") || type.ends_with("Rect") || node["layout_mode"] || node["anchors_preset"] ||
           node["offset_right"];
}

}  // namespace

NodeSpace space_of(const GodotNode& node) {
    const std::string_view type = node.type;
    if (type.starts_with("NavigationAgent")) return NodeSpace::none;
    if (type.ends_with("2D") ||
        is_one_of(type, {"TileMap", "TileMapLayer", "CanvasGroup", "CanvasModulate", "BackBufferCopy"}))
        return NodeSpace::two_d;
    if (type.ends_with("3D") || node.unread == GodotNode::UnreadInstance::model ||
        node["transform"].is_call("Transform3D") ||
        is_one_of(type, {"GridMap", "Decal", "FogVolume", "ReflectionProbe", "VoxelGI", "LightmapGI"}))
        return NodeSpace::three_d;
    if (!type.empty()) return NodeSpace::none;
    return node["position"].is_call("Vector2") || node.cell_centre != Vec2{} ? NodeSpace::two_d : NodeSpace::unknown;
}

NodeRole role_of(const GodotNode& node) {
    static const std::map<std::string_view, NodeRole> roles{
        {"Node", NodeRole::group},
        {"StaticBody", NodeRole::static_body},
        {"AnimatableBody", NodeRole::animatable_body},
        {"RigidBody", NodeRole::rigid_body},
        {"VehicleBody", NodeRole::rigid_body},
        {"CharacterBody", NodeRole::character},
        {"Area", NodeRole::area},
        {"CollisionShape", NodeRole::collider},
        {"CollisionPolygon", NodeRole::collider},
        {"GridMap", NodeRole::grid_map},
        {"TileMap", NodeRole::tile_map},
        {"TileMapLayer", NodeRole::tile_map},
        {"Path", NodeRole::path},
        {"PathFollow", NodeRole::path_follow},
        {"RemoteTransform", NodeRole::remote_transform},
        {"AnimationPlayer", NodeRole::animation_player},
        {"Marker", NodeRole::marker},
    };
    std::string_view type = node.type;
    if (type.starts_with("CSG")) return NodeRole::csg;
    if (type.ends_with("2D") || type.ends_with("3D")) type.remove_suffix(2);
    if (type.ends_with("Joint")) return NodeRole::joint;
    const auto found = roles.find(type);
    if (found != roles.end()) return found->second;
    if (is_overlay(node)) return NodeRole::overlay;
    return type.empty() ? NodeRole::group : NodeRole::other;
}

bool has_script(const GodotNode& node) {
    return node["script"] || node["metadata/_scripted"];
}

// A level whose root is disabled is waiting for its script to start it.
bool is_processed(const GodotNode& node) {
    constexpr int inherit = 0;
    constexpr int disabled = 4;
    for (const GodotNode* above = &node; above->parent != nullptr; above = above->parent)
        if (const int mode = (*above)["process_mode"].integer(inherit); mode != inherit) return mode != disabled;
    return true;
}

bool is_body(NodeRole role) {
    return role == NodeRole::static_body || role == NodeRole::animatable_body || role == NodeRole::rigid_body ||
           role == NodeRole::character || role == NodeRole::area;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

}  // namespace helipad::formats::godot
