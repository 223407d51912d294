#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "server/formats/godot/rig.hpp"

namespace helipad::formats::godot {
namespace {

std::vector<Anchor> anchors_of(const Properties& curve, bool flat) {
    const std::size_t width = flat ? 2 : 3;
    const auto n = curve["_data"].entry("points").numbers(3 * width);
    const auto vector = [&](std::size_t i) { return Vec3{n[i], n[i + 1], flat ? 0 : n[i + 2]}; };
    std::vector<Anchor> anchors;
    for (std::size_t i = 0; i < n.size(); i += 3 * width)
        anchors.push_back({.position = vector(i + 2 * width), .in = vector(i), .out = vector(i + width)});
    if (anchors.size() > 1 && curve["closed"].flag(false)) anchors.push_back(anchors.front());
    return anchors;
}

// A follower's settings are metadata on it, on its path, or on the body that it carries.
Field follower_setting(const Node& follower, const Tree& tree, std::string_view key) {
    const std::string property = fmt::format("metadata/{}", key);
    if (follower[property]) return follower[property];
    for (const Node* child : follower.children) {
        const Node* body = role_of(*child) == Role::remote ? tree.find(*child, (*child)["remote_path"].text()) : child;
        if (body != nullptr && (*body)[property]) return (*body)[property];
    }
    return (*follower.parent)[property];
}

}  // namespace

std::shared_ptr<const Path> Rig::baked(const Node& node, std::optional<Plane> plane, std::vector<Anchor> anchors,
                                       double interval) {
    constexpr std::size_t bytes_a_point = 96;
    interval = std::max(interval, 0.001);
    for (std::size_t i = 1; i < anchors.size(); ++i)
        context_.spend(node, bytes_a_point * baked_point_count(anchors[i - 1], anchors[i], interval));
    return std::make_shared<const Path>(node.name, std::move(plane), std::move(anchors), interval);
}

std::shared_ptr<const Path> Rig::local_path(const Node& node) {
    const auto [entry, is_new] = local_paths_.try_emplace(&node);
    if (!is_new) return entry->second;
    const auto curve = context_.resource(node, node["curve"]);
    if (!curve) return nullptr;
    const bool flat = space_of(node) == Space::flat;
    return entry->second = baked(node, flat ? std::optional(Plane{.pixels_per_meter = 1}) : std::nullopt,
                                 anchors_of(*curve, flat), (*curve)["bake_interval"].number(flat ? 5 : 0.2));
}

std::shared_ptr<const Path> Rig::world_path(const Node& node) {
    if (const auto found = world_paths_.find(&node); found != world_paths_.end()) return found->second;
    const auto local = local_path(node);
    if (!local) return nullptr;
    const bool flat = local->plane.has_value();
    const Affine frame = flat ? rest(node) : context_.to_world(node) * rest(node);
    if (frame.is_degenerate()) return nullptr;
    std::vector<Anchor> anchors;
    for (const Anchor& anchor : local->anchors)
        anchors.push_back({frame * anchor.position, frame.vector(anchor.in), frame.vector(anchor.out)});
    auto path = baked(node, flat ? std::optional(context_.plane) : std::nullopt, std::move(anchors),
                      local->bake_interval * length(frame.x));
    context_.level.paths.push_back({source_of(node), path});
    return world_paths_[&node] = std::move(path);
}

std::optional<Follow> Rig::follow_of(const Node& follower) {
    if (follower.parent == nullptr || role_of(*follower.parent) != Role::path) return std::nullopt;
    const auto path = local_path(*follower.parent);
    if (!path || path->curve.length() == 0) return std::nullopt;
    const auto setting = [&](std::string_view key) { return follower_setting(follower, context_.tree, key); };
    return Follow{
        .path = path,
        .speed = setting("speed").number(0),
        .progress = follower["progress"].number(follower["progress_ratio"].number(0) * path->curve.length()),
        .loop = follower["loop"].flag(true),
        .ping_pong = setting("ping_pong").flag(false),
        .wait = std::clamp(setting("wait").number(0), 0.0, 86'400.0),
        .cubic = follower["cubic_interp"].flag(true),
        .rotates = path->plane ? follower["rotates"].flag(true) : follower["rotation_mode"].whole(3) != 0,
        .h_offset = follower["h_offset"].number(0),
        .v_offset = follower["v_offset"].number(0),
    };
}

}  // namespace helipad::formats::godot
