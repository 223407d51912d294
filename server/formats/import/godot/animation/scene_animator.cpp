#include "server/formats/import/godot/animation/scene_animator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/formats/import/godot/scene/limits.hpp"

namespace helipad::formats::godot {
namespace {

void apply_track(const AnimatedProperty& animated_property, double seconds, Vec3& target) {
    const Vec3 value = animated_property.track.at(seconds) * animated_property.factor;
    if (animated_property.axis < 0)
        target = value;
    else
        (animated_property.axis == 0 ? target.x : animated_property.axis == 1 ? target.y : target.z) = value.x;
}

void apply_tracks(const AnimatedNode& animated_node, AnimatedProperty::Target property, double seconds, Vec3& target) {
    for (const AnimatedProperty& animated_property : animated_node.tracks)
        if (animated_property.target == property) apply_track(animated_property, seconds, target);
}

Pose pose_on_curve(const AnimatedNode& animated_node, double seconds) {
    PathFollow follow = *animated_node.follow;
    follow.progress = animated_node.progress_at(seconds);
    follow.speed = 0;
    follow.ping_pong = false;
    const Pose pose = sample(Motion{.follow = follow}, 0).pose;
    if (const auto& plane = follow.path->plane) {
        const Vec2 position = plane->to_pixels(pose.position);
        return {{position.x, position.y, 0}, rotation_from_vector({0, 0, plane->heading_of(pose.rotation)})};
    }
    return pose;
}

Affine local_at(const AnimatedNode& animated_node, double seconds) {
    using enum AnimatedProperty::Target;
    Affine local = animated_node.local;
    if (animated_node.follow) {
        const Pose pose = pose_on_curve(animated_node, seconds);
        if (animated_node.follow->rotates) local = affine_of(pose, local.scale());
        local.origin = pose.position;
    }
    apply_tracks(animated_node, position, seconds, local.origin);
    for (const AnimatedProperty& animated_property : animated_node.tracks)
        if (animated_property.target == quaternion)
            local = with_rotation(local, animated_property.track.rotation_at(seconds));
    if (std::ranges::count(animated_node.tracks, rotation, &AnimatedProperty::target) == 0) return local;
    Vec3 angles = angles_of(local);
    apply_tracks(animated_node, rotation, seconds, angles);
    return with_rotation(local, rotation_of_angles(angles));
}

const GodotNode* spatial_parent(const GodotNode& node) {
    if (node.parent == nullptr || node["top_level"].boolean(false)) return nullptr;
    const NodeSpace own = space_of(node);
    const NodeSpace above = space_of(*node.parent);
    return above == own || above == NodeSpace::unknown || own == NodeSpace::unknown ? node.parent : nullptr;
}

// As its parents alone place it.
Affine saved_transform(const GodotNode& node) {
    const GodotNode* parent = spatial_parent(node);
    return parent != nullptr ? saved_transform(*parent) * local_transform(node) : local_transform(node);
}

}  // namespace

double AnimatedNode::progress_at(double seconds) const {
    Vec3 progress{*sample(Motion{.follow = follow}, seconds).progress, 0, 0};
    apply_tracks(*this, AnimatedProperty::Target::progress, seconds, progress);
    return progress.x;
}

Affine AnimatedNode::transform_at(double seconds) const {
    const Affine frame = parent != nullptr ? parent->transform_at(seconds) : Affine{};
    if (remote) {
        Affine result = turns_with_parent ? frame * local : local;
        result.origin = frame.origin;
        return result;
    }
    Affine result = frame * local_at(*this, seconds);
    apply_tracks(*this, AnimatedProperty::Target::global_position, seconds, result.origin);
    return result;
}

void SceneAnimator::add_remote_transform(const GodotNode& remote) {
    const std::string_view path = remote["remote_path"].text();
    const GodotNode* target = path.empty() ? nullptr : context_.tree.find(remote, path);
    if (target == nullptr || is_in_subtree(remote, *target) || is_in_subtree(*target, remote)) return;
    if (!remote["update_position"].boolean(true)) return;
    // Local coordinates mean the same only if both parents are in the same place.
    if (!remote["use_global_coordinates"].boolean(true)) {
        if (is_body(role_of(*target)))
            context_.warn(remote,
                          "it passes on local coordinates, which is not followed; turn on use_global_coordinates");
        return;
    }
    remotes_[target] = &remote;
}

void SceneAnimator::attach_to_remote(AnimatedNode& animated_node, const GodotNode& remote, std::size_t depth) {
    animated_node.parent = &make_animated_node(remote, depth + 1);
    animated_node.remote = true;
    animated_node.turns_with_parent = remote["update_rotation"].boolean(true);
    const Affine own = saved_transform(*animated_node.node);
    const Vec3 parent_scale = animated_node.parent->transform_at(0).scale();
    const Vec3 scale = remote["update_scale"].boolean(true) ? parent_scale : own.scale();
    animated_node.local =
        animated_node.turns_with_parent
            ? affine_of({}, {scale.x / parent_scale.x, scale.y / parent_scale.y, scale.z / parent_scale.z})
            : affine_of({{}, own.rotation()}, scale);
}

AnimatedNode& SceneAnimator::make_animated_node(const GodotNode& node, std::size_t depth) {
    if (const auto found = animated_nodes_.find(&node); found != animated_nodes_.end()) return found->second;
    AnimatedNode animated_node{.node = &node, .local = local_transform(node)};
    const auto check_depth = [&](std::size_t links) {
        if (links > 2 * max_node_depth)
            fail_at(node, "RemoteTransforms move it in a circle, or in too long a chain; remove one");
    };
    check_depth(depth);
    if (const auto remote = remotes_.find(&node); remote != remotes_.end()) {
        attach_to_remote(animated_node, *remote->second, depth);
    } else {
        if (const GodotNode* parent = spatial_parent(node))
            animated_node.parent = &make_animated_node(*parent, depth + 1);
        if (role_of(node) == NodeRole::path_follow) animated_node.follow = follow_of(node);
        if (const auto found = animations_.find(&node); found != animations_.end()) {
            animated_node.tracks = std::move(found->second.tracks);
            animated_node.disabled_times = found->second.disabled_times;
            animated_node.unplayed_animation = found->second.unplayed_animation;
            animated_node.unsupported_property = found->second.unsupported_property;
        }
    }
    std::size_t links = 0;
    for (const AnimatedNode* above = animated_node.parent; above != nullptr; above = above->parent)
        check_depth(++links);
    return animated_nodes_[&node] = std::move(animated_node);
}

bool SceneAnimator::is_moved(const GodotNode& node) {
    for (const AnimatedNode* link = &animated_node(node); link != nullptr; link = link->parent)
        if (link->follow || link->moves()) return true;
    return false;
}

}  // namespace helipad::formats::godot
