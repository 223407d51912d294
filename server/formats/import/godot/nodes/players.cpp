#include "server/formats/import/godot/nodes/players.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "server/formats/import/godot/nodes/bodies.hpp"

namespace helipad::formats::godot {
namespace {

// "PlayerHUD" and "MusicPlayer" are not players, unless they are characters.
bool is_player_name(std::string_view name, bool is_character) {
    std::string word = lower_case(name);
    if (word.ends_with("2d") || word.ends_with("3d")) word.resize(word.size() - 2);
    std::erase_if(word, [](char c) { return std::string_view("0123456789_- ").find(c) != std::string_view::npos; });
    if (is_character && word.find("player") != std::string::npos) return true;
    return is_one_of(word, {"player", "hero", "playercharacter", "playercontroller"});
}

bool is_animated(SceneAnimator& animator, const GodotNode& node) {
    for (const AnimatedNode* link = &animator.animated_node(node); link != nullptr; link = link->parent)
        if (!link->unplayed_animation.empty() || !link->unsupported_property.empty()) return true;
    return animator.is_moved(node);
}

bool is_one_way(const GodotNode& body) {
    return std::ranges::any_of(body.children,
                               [](const GodotNode* child) { return (*child)["one_way_collision"].boolean(false); });
}

}  // namespace

bool has_camera(const GodotNode& node, int depth) {
    return std::ranges::any_of(node.children, [&](const GodotNode* child) {
        return child->type.starts_with("Camera") || (depth > 1 && has_camera(*child, depth - 1));
    });
}

bool is_named_player(ImportContext& context, const GodotNode& node) {
    const NodeRole role = role_of(node);
    const bool is_character = role == NodeRole::character;
    const std::string scene =
        (node.instance ? context.project.path_of(node.instance) : std::filesystem::path(node["metadata/_scene"].text()))
            .stem()
            .string();
    const bool could_be = is_character || role == NodeRole::rigid_body || role == NodeRole::area ||
                          (!scene.empty() && role == NodeRole::group);
    if (!could_be || node["metadata/kind"] || (node.parent == nullptr && role == NodeRole::group)) return false;
    for (const std::string& tag : node.tags)
        if (is_one_of(lower_case(tag), {"group:player", "group:players"})) return true;
    return is_player_name(node.name, is_character) || is_player_name(scene, is_character);
}

bool is_spawn_marker(const GodotNode& marker, bool has_player) {
    const std::string words =
        lower_case(marker.name) + " " +
        (marker.parent != nullptr && marker.parent->parent != nullptr ? lower_case(marker.parent->name) : "");
    const auto mentions = [&](std::initializer_list<std::string_view> some) {
        return std::ranges::any_of(some, [&](std::string_view word) { return words.find(word) != std::string::npos; });
    };
    if (mentions({"player"})) return true;
    if (mentions({"enem", "mob", "monster", "boss", "npc", "camera", "limit", "patrol", "waypoint"})) return false;
    return !has_player || mentions({"spawn", "start"});
}

const GodotNode* guess_player(SceneAnimator& animator, std::span<const GodotNode* const> nodes) {
    std::vector<const GodotNode*> characters;
    for (const GodotNode* node : nodes)
        if (role_of(*node) == NodeRole::character && !(*node)["metadata/kind"] && !is_one_way(*node) &&
            !is_animated(animator, *node))
            characters.push_back(node);
    const auto with_camera =
        std::ranges::find_if(characters, [](const GodotNode* node) { return has_camera(*node, 4); });
    if (with_camera != characters.end()) return *with_camera;
    if (characters.size() > 1) std::erase_if(characters, [](const GodotNode* node) { return !has_script(*node); });
    return characters.size() == 1 ? characters.front() : nullptr;
}

const GodotNode& body_of_player(const GodotNode& player) {
    const auto body =
        std::ranges::find(player.children, NodeRole::character, [](const GodotNode* child) { return role_of(*child); });
    return !is_body(role_of(player)) && body != player.children.end() ? **body : player;
}

std::optional<Bounds> bounds_of_player(ImportContext& context, SceneAnimator& animator, const GodotNode& player) {
    const GodotNode* const body = &body_of_player(player);
    if (!is_body(role_of(*body))) return std::nullopt;
    // On this plane a metre is a pixel, with y reversed. Problems with the player's shapes are not reported.
    const Plane plane = std::exchange(context.plane, {.kind = PlaneKind::wall, .pixels_per_meter = 1});
    const std::size_t skipped = context.level.skipped.size();
    std::optional<Bounds> bounds;
    for (const Collider& collider : body_colliders(context, animator, *body)) {
        const Bounds own = bounds_of(collider.placed.shape, collider.placed.pose);
        bounds = merged(bounds.value_or(own), own);
    }
    context.level.skipped.resize(skipped);
    context.plane = plane;
    if (bounds && space_of(*body) == NodeSpace::two_d)
        bounds = Bounds{{bounds->min.x, -bounds->max.y, 0}, {bounds->max.x, -bounds->min.y, 0}};
    return bounds;
}

void add_spawn_point(ImportContext& context, SceneAnimator& animator, const GodotNode& node,
                     const std::optional<Bounds>& bounds) {
    const Affine frame = context.to_world(node) * animator.initial_transform(node);
    sim::SpawnPoint point{frame.origin};
    const Vec3 middle = bounds ? (bounds->min + bounds->max) / 2 : Vec3{};
    if (space_of(node) == NodeSpace::two_d) {
        const Plane& plane = context.plane;
        point.yaw = plane.yaw;
        if (bounds)
            point.position = plane.to_world({middle.x, plane.kind == PlaneKind::wall ? bounds->max.y : middle.y});
    } else {
        point.yaw = yaw_of(frame.rotation());
        if (bounds) point.position = {middle.x, bounds->min.y, middle.z};
    }
    context.level.spawn_points.push_back({source_of(node), point});
}

}  // namespace helipad::formats::godot
