#include "core/client/c/flat_scene.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "core/client/replication/from_wire.hpp"

namespace helipad::client::c {
namespace {

HelipadVec3 flat(Vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

auto pose_of(const HelipadEntity& entity) {
    const auto& [position, rotation] = std::tie(entity.position, entity.rotation);
    return std::tuple(position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w);
}

template <typename Number>
std::uint32_t triples_in(const std::vector<Number>& list) {
    return static_cast<std::uint32_t>(list.size() / 3);
}

}  // namespace

HelipadJoint flat_joint(const wire::Joint& joint) {
    return {joint.name().c_str(),
            joint.type().c_str(),
            joint.id(),
            joint.a(),
            joint.b(),
            flat(vec3_from(joint.anchor_a())),
            flat(vec3_from(joint.anchor_b())),
            joint.length()};
}

HelipadEntity flat_entity(std::uint32_t id, const Placement& placement) {
    const Quat& rotation = placement.pose.rotation;
    return {.position = flat(placement.pose.position),
            .rotation = {rotation.x, rotation.y, rotation.z, rotation.w},
            .velocity = flat(placement.velocity),
            .spin = flat(placement.spin),
            .progress = placement.progress.value_or(std::numeric_limits<double>::quiet_NaN()),
            .id = id,
            .carrier = placement.carrier,
            .seat = placement.seat ? static_cast<std::int32_t>(*placement.seat) : -1,
            .stance = static_cast<HelipadStance>(placement.stance),
            .teleports = placement.teleports};
}

HelipadDescription flat_description(const wire::Description& description, const std::string& data) {
    constexpr std::uint32_t color_bits = 0xffffff;
    const wire::Shape& shape = description.shape();
    // Only a box's size and a mesh's vertices have been checked, so no other shape may show its own.
    const bool has_mesh = shape.type() == "mesh" || shape.type() == "convex";
    return {.name = description.name().c_str(),
            .kind = description.kind().c_str(),
            .data = data.c_str(),
            .parent = description.parent(),
            .color = description.has_color() ? static_cast<std::int32_t>(description.color() & color_bits) : -1,
            .seat_count = triples_in(description.seats()),
            .shape = {.type = shape.type().c_str(),
                      .size = flat(shape.type() == "box" ? vec3_from(shape.size()) : Vec3{}),
                      .radius = shape.radius(),
                      .height = shape.height(),
                      .vertices = shape.vertices().data(),
                      .vertex_count = has_mesh ? triples_in(shape.vertices()) : 0,
                      .triangles = shape.triangles().data(),
                      .triangle_count = has_mesh ? triples_in(shape.triangles()) : 0}};
}

HelipadScene FlatScene::assign(const CoreScene& scene) {
    std::swap(current_, previous_);
    current_.entities.clear();
    current_.descriptions.clear();
    gone_.clear();

    // Both lists are in order of id, so one pass matches them.
    std::size_t old = 0;
    const auto drop_before = [&](std::uint64_t id) {
        for (; old < previous_.entities.size() && previous_.entities[old].id < id; ++old)
            gone_.push_back(previous_.entities[old].id);
    };
    constexpr std::uint64_t past_all_ids = std::uint64_t{1} << 32U;
    if (std::exchange(starts_over_, false)) drop_before(past_all_ids);
    for (const auto& source : scene.entities) {
        drop_before(source.id);
        HelipadEntity& entity = current_.entities.emplace_back(flat_entity(source.id, source));
        std::shared_ptr<const wire::Description>& description = current_.descriptions.emplace_back();
        if (old < previous_.entities.size() && previous_.entities[old].id == source.id) {
            const HelipadEntity& before = previous_.entities[old];
            if (pose_of(before) != pose_of(entity)) entity.changes |= HELIPAD_CHANGE_MOVED;
            if (before.teleports != entity.teleports) entity.changes |= HELIPAD_CHANGE_TELEPORTED;
            description = std::move(previous_.descriptions[old++]);
        } else {
            entity.changes = HELIPAD_CHANGE_APPEARED | HELIPAD_CHANGE_MOVED;
        }
        if (description == source.description) continue;
        description = source.description;
        entity.changes |= HELIPAD_CHANGE_DESCRIBED;
    }
    drop_before(past_all_ids);
    return {scene.tick, current_.entities.data(), static_cast<std::uint32_t>(current_.entities.size()), gone_.data(),
            static_cast<std::uint32_t>(gone_.size())};
}

std::shared_ptr<const wire::Description> FlatScene::description(std::uint32_t id) const {
    const auto found = std::ranges::lower_bound(current_.entities, id, {}, &HelipadEntity::id);
    if (found == current_.entities.end() || found->id != id) return nullptr;
    return current_.descriptions[static_cast<std::size_t>(found - current_.entities.begin())];
}

}  // namespace helipad::client::c
