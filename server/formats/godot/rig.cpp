#include "server/formats/godot/rig.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "server/formats/godot/limits.hpp"

namespace helipad::formats::godot {
namespace {

void apply_drive(const Drive& drive, double seconds, Vec3& target) {
    const Vec3 value = drive.channel.at(seconds) * drive.factor;
    if (drive.axis < 0)
        target = value;
    else
        (drive.axis == 0 ? target.x : drive.axis == 1 ? target.y : target.z) = value.x;
}

void apply_all(const Joint& joint, Drive::Property property, double seconds, Vec3& target) {
    for (const Drive& drive : joint.drives)
        if (drive.property == property) apply_drive(drive, seconds, target);
}

Pose pose_on_curve(const Joint& joint, double seconds) {
    Follow follow = *joint.follow;
    follow.progress = joint.progress_at(seconds);
    follow.speed = 0;
    follow.ping_pong = false;
    const Pose pose = sample(Motion{.follow = follow}, 0).pose;
    if (const auto& plane = follow.path->plane) {
        const Vec2 position = plane->to_pixels(pose.position);
        return {{position.x, position.y, 0}, rotation_from_vector({0, 0, plane->heading_of(pose.rotation)})};
    }
    const Node& node = *joint.node;
    const Quat rotation = node["rotation_mode"].whole(3) == 1 ? yaw_rotation(yaw_of(pose.rotation)) : pose.rotation;
    return {pose.position, node["use_model_front"].flag(false) ? rotation * yaw_rotation(std::numbers::pi) : rotation};
}

Affine local_at(const Joint& joint, double seconds, bool turning) {
    Affine local = joint.local;
    const double turned = turning ? seconds : 0;
    if (joint.follow) {
        if (joint.follow->rotates) local = affine_of({{}, pose_on_curve(joint, turned).rotation}, local.scale());
        local.origin = pose_on_curve(joint, seconds).position;
    }
    apply_all(joint, Drive::Property::position, seconds, local.origin);
    if (std::ranges::count(joint.drives, Drive::Property::rotation, &Drive::property) == 0) return local;
    Vec3 angles = angles_of(local);
    apply_all(joint, Drive::Property::rotation, turned, angles);
    return turned_to(local, angles);
}

const Node* spatial_parent(const Node& node) {
    if (node.parent == nullptr || node["top_level"].flag(false)) return nullptr;
    const Space own = space_of(node);
    const Space above = space_of(*node.parent);
    return above == own || above == Space::unknown || own == Space::unknown ? node.parent : nullptr;
}

// As its parents alone place it.
Affine saved_transform(const Node& node) {
    const Node* parent = spatial_parent(node);
    return parent != nullptr ? saved_transform(*parent) * local_transform(node) : local_transform(node);
}

}  // namespace

double Joint::progress_at(double seconds) const {
    Vec3 progress{*sample(Motion{.follow = follow}, seconds).progress, 0, 0};
    apply_all(*this, Drive::Property::progress, seconds, progress);
    return progress.x;
}

Affine Joint::at(double seconds, bool turning) const {
    const Affine frame = carrier != nullptr ? carrier->at(seconds, turning) : Affine{};
    if (remote) {
        Affine result = turns_with_carrier ? frame * local : local;
        result.origin = frame.origin;
        return result;
    }
    Affine result = frame * local_at(*this, seconds, turning);
    apply_all(*this, Drive::Property::global_position, seconds, result.origin);
    return result;
}

void Rig::add_remote(const Node& remote) {
    const std::string_view path = remote["remote_path"].text();
    const Node* target = path.empty() ? nullptr : context_.tree.find(remote, path);
    if (target == nullptr || is_within(remote, *target) || is_within(*target, remote)) return;
    if (!remote["update_position"].flag(true)) return;
    // Local coordinates mean the same only if both parents are in the same place.
    if (!remote["use_global_coordinates"].flag(true)) {
        if (is_body(role_of(*target)))
            context_.warn(remote,
                          "it passes on local coordinates, which is not followed; turn on use_global_coordinates");
        return;
    }
    remotes_[target] = &remote;
}

void Rig::attach_to_remote(Joint& joint, const Node& remote, std::size_t depth) {
    joint.carrier = &make_joint(remote, depth + 1);
    joint.remote = true;
    joint.turns_with_carrier = remote["update_rotation"].flag(true);
    const Affine own = saved_transform(*joint.node);
    const Vec3 theirs = joint.carrier->at(0).scale();
    const Vec3 scale = remote["update_scale"].flag(true) ? theirs : own.scale();
    joint.local = joint.turns_with_carrier ? affine_of({}, {scale.x / theirs.x, scale.y / theirs.y, scale.z / theirs.z})
                                           : affine_of({{}, own.rotation()}, scale);
}

Joint& Rig::make_joint(const Node& node, std::size_t depth) {
    if (const auto found = joints_.find(&node); found != joints_.end()) return found->second;
    Joint joint{.node = &node, .local = local_transform(node)};
    if (const auto placed = placed_.find(&node); placed != placed_.end() && !node["transform"])
        joint.local = placed->second;
    const auto check_depth = [&](std::size_t links) {
        if (links > 2 * max_node_depth)
            fail_at(node, "RemoteTransforms move it in a circle, or in too long a chain; remove one");
    };
    check_depth(depth);
    if (const auto remote = remotes_.find(&node); remote != remotes_.end()) {
        attach_to_remote(joint, *remote->second, depth);
    } else {
        if (const Node* parent = spatial_parent(node)) joint.carrier = &make_joint(*parent, depth + 1);
        if (role_of(node) == Role::follower) joint.follow = follow_of(node);
        if (const auto found = animated_.find(&node); found != animated_.end()) {
            joint.drives = std::move(found->second.drives);
            joint.idle = found->second.idle;
            joint.unplayable = found->second.unplayable;
        }
    }
    std::size_t links = 0;
    for (const Joint* above = joint.carrier; above != nullptr; above = above->carrier) check_depth(++links);
    return joints_[&node] = std::move(joint);
}

bool Rig::is_driven(const Node& node) {
    for (const Joint* link = &joint(node); link != nullptr; link = link->carrier)
        if (link->follow || link->moves()) return true;
    return false;
}

}  // namespace helipad::formats::godot
