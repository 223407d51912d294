#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/animation/follower_posture.hpp"
#include "server/formats/import/godot/animation/scene_animator.hpp"

namespace helipad::formats::godot {
namespace {

std::vector<CurvePoint> anchors_of(const GodotObject& curve, bool is_2d) {
    const std::size_t width = is_2d ? 2 : 3;
    const auto n = curve["_data"].entry("points").numbers(3 * width);
    const auto vector = [&](std::size_t i) { return Vec3{n[i], n[i + 1], is_2d ? 0 : n[i + 2]}; };
    std::vector<CurvePoint> anchors;
    for (std::size_t i = 0; i < n.size(); i += 3 * width)
        anchors.push_back({.position = vector(i + 2 * width), .in = vector(i), .out = vector(i + width)});
    if (anchors.size() > 1 && curve["closed"].boolean(false)) anchors.push_back(anchors.front());
    return anchors;
}

// A follower's settings are metadata on it, on its path, or on the body that it carries.
PropertyValue follower_setting(const GodotNode& follower, const SceneTree& tree, std::string_view key) {
    const std::string property = fmt::format("metadata/{}", key);
    if (follower[property]) return follower[property];
    for (const GodotNode* child : follower.children) {
        const GodotNode* body =
            role_of(*child) == NodeRole::remote_transform ? tree.find(*child, (*child)["remote_path"].text()) : child;
        if (body != nullptr && (*body)[property]) return (*body)[property];
    }
    return (*follower.parent)[property];
}

}  // namespace

std::shared_ptr<const Path> SceneAnimator::bake_path(const GodotNode& node, std::optional<Plane> plane,
                                                     std::vector<CurvePoint> anchors, double interval) {
    constexpr std::size_t bytes_a_point = 96;
    interval = std::max(interval, 0.001);
    for (std::size_t i = 1; i < anchors.size(); ++i)
        context_.count_bytes(node, bytes_a_point * baked_point_count(anchors[i - 1], anchors[i], interval));
    return std::make_shared<const Path>(node.name, std::move(plane), std::move(anchors), interval);
}

std::shared_ptr<const Path> SceneAnimator::local_path(const GodotNode& node) {
    const auto [entry, is_new] = local_paths_.try_emplace(&node);
    if (!is_new) return entry->second;
    const auto curve = context_.resource(node, node["curve"]);
    if (!curve) return nullptr;
    const bool is_2d = space_of(node) == NodeSpace::two_d;
    return entry->second = bake_path(node, is_2d ? std::optional(Plane{.pixels_per_meter = 1}) : std::nullopt,
                                     anchors_of(*curve, is_2d), (*curve)["bake_interval"].number(is_2d ? 5 : 0.2));
}

std::shared_ptr<const Path> SceneAnimator::world_path(const GodotNode& node) {
    if (const auto found = world_paths_.find(&node); found != world_paths_.end()) return found->second;
    const auto local = local_path(node);
    if (!local) return nullptr;
    const bool is_2d = local->plane.has_value();
    const Affine frame = is_2d ? initial_transform(node) : context_.to_world(node) * initial_transform(node);
    if (frame.is_degenerate()) return nullptr;
    std::vector<CurvePoint> anchors;
    for (const CurvePoint& anchor : local->anchors)
        anchors.push_back(
            {frame * anchor.position, frame.transform_vector(anchor.in), frame.transform_vector(anchor.out)});
    auto path = bake_path(node, is_2d ? std::optional(context_.plane) : std::nullopt, std::move(anchors),
                          local->bake_interval * length(frame.x));
    context_.level.paths.push_back({source_of(node), path});
    return world_paths_[&node] = std::move(path);
}

std::optional<PathFollow> SceneAnimator::follow_of(const GodotNode& follower) {
    if (follower.parent == nullptr || role_of(*follower.parent) != NodeRole::path) return std::nullopt;
    const auto path = local_path(*follower.parent);
    if (!path || path->curve.length() == 0) return std::nullopt;
    const auto setting = [&](std::string_view key) { return follower_setting(follower, context_.tree, key); };
    PathFollow follow{
        .path = path,
        .speed = setting("speed").number(0),
        .progress = follower["progress"].number(follower["progress_ratio"].number(0) * path->curve.length()),
        .loop = follower["loop"].boolean(true),
        .ping_pong = setting("ping_pong").boolean(false),
        .wait = std::clamp(setting("wait").number(0), 0.0, 86'400.0),
        .cubic = follower["cubic_interp"].boolean(true),
        .rotates = path->plane ? follower["rotates"].boolean(true) : follower["rotation_mode"].integer(3) != 0,
        .h_offset = follower["h_offset"].number(0),
        .v_offset = follower["v_offset"].number(0),
    };
    if (!path->plane && follow.rotates) {
        context_.count_bytes(follower, 512 * std::min<std::size_t>(path->curve.baked_distances().size(), 1024) +
                                           8 * path->curve.baked_distances().size());
        follow.tilt =
            tilt_of_follower(path->curve, *context_.resource(*follower.parent, (*follower.parent)["curve"]), follower);
    }
    return follow;
}

}  // namespace helipad::formats::godot
