#include "core/client/replication/view_index.hpp"

#include <algorithm>
#include <utility>

#include "core/client/replication/interpolation.hpp"

namespace helipad::client {
namespace {

double reach_of(const Bounds& box) {
    return length(lerp(box.min, box.max, 0.5)) + distance(box.min, box.max) / 2;
}

bool is_solid(const RemoteEntity& entity) {
    return entity.kind != sim::EntityKind::character && !is_sensor(entity.kind);
}

void fix_at(ViewIndex::Entry& entry, const Pose& pose) {
    entry.fixed = true;
    entry.pose = pose;
    entry.bounds = loose_bounds(*entry.entity, pose);
}

}  // namespace

Bounds loose_bounds(const RemoteEntity& entity, const Pose& pose) {
    const auto& [min, max] = entity.local_bounds;
    if (pose.rotation == Quat{}) return {pose.position + min, pose.position + max};
    return bounds_of(Shape{.size = max - min}, pose * Pose{lerp(min, max, 0.5)});
}

bool is_touchable(const RemoteEntity& entity) {
    if (!is_sensor(entity.kind)) return entity.kind != sim::EntityKind::character;
    return entity.description->climbable() || !entity.description->seats().empty();
}

void ViewIndex::update(const ReplicatedWorld& world) {
    if (std::exchange(revision_, world.view_revision()) == world.view_revision()) return;
    entries_.clear();
    std::vector<std::uint32_t> parts;
    for (const auto& [id, entity] : world.in_view()) {
        const auto position = static_cast<std::uint32_t>(entries_.size());
        Entry& entry = entries_.emplace_back(Entry{&entity, id, position});
        if (entity.description->has_parent()) {
            parts.push_back(position);
            continue;
        }
        entry.solid = is_solid(entity);
        entry.touchable = is_touchable(entity);
        entry.streamed = entity.description->streamed();
        entry.by_rule = !entry.streamed && entity.motion;
        if (entry.by_rule && !entity.motion->moves()) {
            fix_at(entry, pose_by_rule(*entity.motion, 0, world.tick_rate()));
        } else {
            entry.reach = reach_of(entity.local_bounds);
        }
    }
    for (const std::uint32_t part : parts) join_parent(entries_[part]);
    moving_.clear();
    for (std::uint32_t position = 0; position < entries_.size(); ++position)
        if (!entries_[position].fixed) moving_.push_back(position);
}

// A part without a proper parent stays its own root, and nothing touches it.
void ViewIndex::join_parent(Entry& part) {
    const RemoteEntity& entity = *part.entity;
    const Entry* const parent = find(entity.description->parent());
    if (parent == nullptr || parent->entity->description->has_parent() || !entity.motion) return;
    Entry& root = entries_[parent->root];
    part.root = root.root;
    part.solid = root.solid && is_solid(entity);
    root.touchable = root.touchable || is_touchable(entity);
    if (root.fixed) {
        fix_at(part, root.pose * entity.motion->start);
    } else {
        root.reach = std::max(root.reach, reach_of(loose_bounds(entity, entity.motion->start)));
    }
}

const ViewIndex::Entry* ViewIndex::find(std::uint32_t id) const {
    const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    return found != entries_.end() && found->id == id ? &*found : nullptr;
}

}  // namespace helipad::client
