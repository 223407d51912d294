#include "server/room/replication/interest_index.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace helipad::room {
namespace {

constexpr InterestSlot no_slot = std::numeric_limits<InterestSlot>::max();

// Of the radius: how far into range something may get before it is seen.
constexpr double slack_share = 0.1;
// The search runs often enough for that at this speed, in metres a second, and at least five times a second.
constexpr double fast_speed = 30;
constexpr double max_search_interval = 0.2;

}  // namespace

double interest_margin(double interest_radius) {
    return std::min(2.0, interest_radius / 10);
}

InterestIndex::InterestIndex(double interest_radius)
    : squared_radius_(static_cast<float>(interest_radius * interest_radius)),
      slack_(interest_radius * slack_share),
      grid_(interest_radius + interest_margin(interest_radius)) {}

void InterestIndex::refresh(const sim::World& world) {
    world.collect_bounds(bounds_);
    bounds_slots_.resize(bounds_.size(), no_slot);
    always_visible_.clear();
    grid_is_built_ = false;
    advance_marks();
    std::uint64_t teleports = 0;
    for (std::uint32_t index = 0; index < bounds_.size(); ++index) {
        const sim::EntityBounds& entity = bounds_[index];
        InterestSlot& slot = bounds_slots_[index];
        if (slot >= states_.size() || states_[slot].id != entity.id) slot = assign_slot(entity);
        bounds_indexes_[slot] = index;
        SlotState& state = states_[slot];
        state.revision = entity.revision;
        state.has_parts = entity.has_parts;
        state.has_related = entity.has_parts || entity.carrier != sim::EntityId::none;
        state.mark = is_seen_;
        if (state.always_visible) always_visible_.push_back(slot);
        teleports += entity.teleports;
    }
    if (std::exchange(teleports_, teleports) != teleports || world.tick() >= next_generation_) {
        ++generation_;
        const double seconds = std::min(max_search_interval, slack_ / fast_speed);
        next_generation_ = world.tick() + std::llround(seconds * world.def().tick_rate);
    }
    if (slots_.size() > bounds_.size()) free_unmarked_slots();
    for (const InterestSlot slot : bounds_slots_) {
        if (!states_[slot].has_related) continue;
        const auto carrier = slots_.find(at(slot).carrier);
        carriers_[slot] = carrier != slots_.end() ? carrier->second : slot;
    }
}

void InterestIndex::apply_visibility(const script::Visibility& visibility, const sim::World& world) {
    world_ = &world;
    visibility_ = &visibility;
    const bool was_restricted = !restricted_.empty();
    for (const InterestSlot slot : restricted_) states_[slot].restricted = false;
    restricted_.clear();
    const auto mark = [&](sim::EntityId id) {
        if (const auto found = slots_.find(id); found != slots_.end())
            states_[restricted_.emplace_back(found->second)].restricted = true;
    };
    for (const auto& [id, players] : visibility.restricted()) mark(id);
    for (const sim::EntityId id : visibility.starting) mark(id);
    if (was_restricted || !restricted_.empty()) ++generation_;
}

bool InterestIndex::hides(InterestSlot slot, sim::EntityId viewer) const {
    const SlotState& state = states_[slot];
    if (!state.restricted && !state.part) return false;
    return visibility_->starting.contains(state.id) || visibility_->hides(*world_, state.id, viewer);
}

InterestSlot InterestIndex::assign_slot(const sim::EntityBounds& entity) {
    if (const auto found = slots_.find(entity.id); found != slots_.end()) return found->second;
    ++generation_;
    if (free_slots_.empty()) {
        free_slots_.push_back(static_cast<InterestSlot>(states_.size()));
        states_.emplace_back();
        bounds_indexes_.emplace_back();
        carriers_.emplace_back();
    }
    const InterestSlot slot = free_slots_.back();
    free_slots_.pop_back();
    states_[slot] = {.id = entity.id,
                     .part = whole_of(*entity.entity) != sim::EntityId::none,
                     .always_visible = entity.entity->def->always_visible};
    slots_.emplace(entity.id, slot);
    return slot;
}

void InterestIndex::free_unmarked_slots() {
    for (InterestSlot slot = 0; slot < states_.size(); ++slot) {
        if (states_[slot].id == sim::EntityId::none || states_[slot].mark == is_seen_) continue;
        slots_.erase(states_[slot].id);
        states_[slot] = {};
        free_slots_.push_back(slot);
    }
}

void InterestIndex::advance_marks() {
    if (is_seen_ == std::numeric_limits<std::uint32_t>::max()) {
        for (SlotState& state : states_) state.mark = 0;
        is_seen_ = 1;
    }
    was_seen_ = ++is_seen_;
    ++is_seen_;
}

void InterestIndex::mark_visible(InterestSlot slot) {
    SlotState& state = states_[slot];
    if (state.restricted && hides(slot, viewer_)) return;
    const std::uint32_t mark = std::exchange(state.mark, is_seen_);
    if (mark < was_seen_) entered_.push_back({state.id, slot});
    if (state.has_related && mark != is_seen_) mark_related_visible(slot);
}

void InterestIndex::mark_related_visible(InterestSlot slot) {
    mark_visible(carriers_[slot]);
    if (!states_[slot].has_parts) return;
    // A disabled part has no slot.
    for (const sim::EntityId part : at(slot).entity->parts)
        if (const auto found = slots_.find(part); found != slots_.end()) mark_visible(found->second);
}

void InterestIndex::mark_in_range(Vec3 viewpoint) {
    if (!std::exchange(grid_is_built_, true)) {
        grid_.clear();
        for (const InterestSlot slot : bounds_slots_)
            if (!states_[slot].always_visible && !states_[slot].part) grid_.add(slot, at(slot).bounds);
        grid_.build();
    }
    // As locals, these stay in registers through the loop.
    const std::span states(states_);
    const std::uint32_t was_seen = was_seen_;
    const std::uint32_t is_seen = is_seen_;
    for (const InterestSlot slot : always_visible_) mark_visible(slot);
    for (const auto& [slot, squared_distance] : grid_.search(viewpoint)) {
        SlotState& state = states[slot];
        if (state.mark == was_seen && !state.has_related && !state.restricted) [[likely]] {
            state.mark = is_seen;
        } else if (state.mark == was_seen || squared_distance <= squared_radius_) {
            mark_visible(slot);
        }
    }
}

const InterestIndex::VisibilityChanges& InterestIndex::update_visible(sim::EntityId viewer, Vec3 viewpoint,
                                                                      VisibleSet& set) {
    viewer_ = viewer;
    advance_marks();
    std::vector<VisibleEntity>& visible = set.entities;
    const std::span states(states_);
    const std::uint32_t is_seen = is_seen_;
    const bool searches = set.generation != generation_ || distance(set.viewpoint, viewpoint) > slack_;
    const std::uint32_t mark = searches ? was_seen_ : is_seen;
    for (const VisibleEntity& old : visible)
        if (states[old.slot].id == old.id) states[old.slot].mark = mark;
    if (searches) {
        mark_in_range(viewpoint);
        set.generation = generation_;
        set.viewpoint = viewpoint;
    } else {
        for (const VisibleEntity& old : visible)
            if (states[old.slot].has_related && states[old.slot].id == old.id) mark_related_visible(old.slot);
    }

    changes_.left.clear();
    changes_.undescribed.clear();
    auto kept = visible.begin();
    for (const VisibleEntity& old : visible) {
        const SlotState& state = states[old.slot];
        if (state.id != old.id || state.mark != is_seen) [[unlikely]] {
            changes_.left.push_back(old);
            continue;
        }
        if (state.revision != old.revision) [[unlikely]]
            changes_.undescribed.push_back(old.id);
        *kept++ = old;
    }
    visible.erase(kept, visible.end());
    for (const VisibleEntity& entered : entered_) changes_.undescribed.push_back(entered.id);
    merge_entered(visible);
    return changes_;
}

void InterestIndex::merge_entered(std::vector<VisibleEntity>& visible) {
    std::ranges::sort(entered_, {}, &VisibleEntity::id);
    // Merged from the back, which needs no second buffer.
    std::size_t old_remaining = visible.size();
    if (const std::size_t size = old_remaining + entered_.size(); size > visible.capacity())
        visible.reserve(size + size / 8);  // doubling would waste much, for every viewer
    visible.resize(old_remaining + entered_.size());
    for (std::size_t end = visible.size(); !entered_.empty();) {
        if (old_remaining > 0 && visible[old_remaining - 1].id > entered_.back().id) {
            visible[--end] = visible[--old_remaining];
        } else {
            visible[--end] = entered_.back();
            entered_.pop_back();
        }
    }
}

}  // namespace helipad::room
