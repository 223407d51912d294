#include "server/room/replication/cast.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace helipad::room {
namespace {

constexpr Slot unresolved = std::numeric_limits<Slot>::max();

}  // namespace

double interest_margin(double interest_radius) {
    return std::min(2.0, interest_radius / 10);
}

Cast::Cast(double interest_radius)
    : squared_radius_(static_cast<float>(interest_radius * interest_radius)),
      grid_(interest_radius + interest_margin(interest_radius)) {}

void Cast::refresh(const sim::World& world) {
    world.survey(survey_);
    survey_slots_.resize(survey_.size(), unresolved);
    always_visible_.clear();
    grid_.clear();
    next_marks();
    for (std::uint32_t place = 0; place < survey_.size(); ++place) {
        const sim::Whereabouts& entity = survey_[place];
        Slot& slot = survey_slots_[place];
        if (slot >= members_.size() || members_[slot].id != entity.id) slot = enrol(entity);
        survey_places_[slot] = place;
        Member& member = members_[slot];
        member.revision = entity.revision;
        member.has_parts = entity.has_parts;
        member.has_relatives = entity.has_parts || entity.carrier != sim::EntityId::none;
        member.mark = is_seen_;
        if (member.always_visible) {
            always_visible_.push_back(slot);
        } else if (!member.part) {
            grid_.add(slot, entity.bounds);
        }
    }
    grid_.build();
    if (slots_.size() > survey_.size()) drop_unmarked();
    for (const Slot slot : survey_slots_) {
        if (!members_[slot].has_relatives) continue;
        const auto carrier = slots_.find(at(slot).carrier);
        carriers_[slot] = carrier != slots_.end() ? carrier->second : slot;
    }
}

void Cast::apply(const script::Visibility& visibility, const sim::World& world) {
    world_ = &world;
    visibility_ = &visibility;
    for (const Slot slot : restricted_) members_[slot].restricted = false;
    restricted_.clear();
    const auto mark = [&](sim::EntityId id) {
        if (const auto found = slots_.find(id); found != slots_.end())
            members_[restricted_.emplace_back(found->second)].restricted = true;
    };
    for (const auto& [id, players] : visibility.restricted()) mark(id);
    for (const sim::EntityId id : visibility.starting) mark(id);
}

bool Cast::hides(Slot slot, sim::EntityId viewer) const {
    const Member& member = members_[slot];
    if (!member.restricted && !member.part) return false;
    return visibility_->starting.contains(member.id) || visibility_->hides(*world_, member.id, viewer);
}

Slot Cast::enrol(const sim::Whereabouts& entity) {
    if (const auto known = slots_.find(entity.id); known != slots_.end()) return known->second;
    if (free_.empty()) {
        free_.push_back(static_cast<Slot>(members_.size()));
        members_.emplace_back();
        survey_places_.emplace_back();
        carriers_.emplace_back();
    }
    const Slot slot = free_.back();
    free_.pop_back();
    members_[slot] = {.id = entity.id,
                      .part = entity.entity->parent != sim::EntityId::none,
                      .always_visible = entity.entity->def->always_visible};
    slots_.emplace(entity.id, slot);
    return slot;
}

void Cast::drop_unmarked() {
    for (Slot slot = 0; slot < members_.size(); ++slot) {
        if (members_[slot].id == sim::EntityId::none || members_[slot].mark == is_seen_) continue;
        slots_.erase(members_[slot].id);
        members_[slot] = {};
        free_.push_back(slot);
    }
}

void Cast::next_marks() {
    if (is_seen_ == std::numeric_limits<std::uint32_t>::max()) {
        for (Member& member : members_) member.mark = 0;
        is_seen_ = 1;
    }
    was_seen_ = ++is_seen_;
    ++is_seen_;
}

void Cast::keep(Slot slot) {
    Member& member = members_[slot];
    if (member.restricted && hides(slot, viewer_)) return;
    const std::uint32_t mark = std::exchange(member.mark, is_seen_);
    if (mark < was_seen_) arrivals_.push_back({member.id, slot});
    if (member.has_relatives && mark != is_seen_) keep_relatives(slot);
}

void Cast::keep_relatives(Slot slot) {
    keep(carriers_[slot]);
    if (!members_[slot].has_parts) return;
    for (const sim::EntityId part : at(slot).entity->parts) keep(slots_.at(part));
}

const Cast::Changes& Cast::look(sim::EntityId viewer, Vec3 eye, std::vector<Watched>& watched) {
    viewer_ = viewer;
    next_marks();
    // As locals, these stay in registers through the loops.
    const std::span members(members_);
    const std::uint32_t was_seen = was_seen_;
    const std::uint32_t is_seen = is_seen_;
    for (const Watched& old : watched)
        if (members[old.slot].id == old.id) members[old.slot].mark = was_seen;

    for (const Slot slot : always_visible_) keep(slot);
    for (const auto& [slot, squared_distance] : grid_.search(eye)) {
        Member& member = members[slot];
        if (member.mark == was_seen && !member.has_relatives && !member.restricted) [[likely]] {
            member.mark = is_seen;
        } else if (member.mark == was_seen || squared_distance <= squared_radius_) {
            keep(slot);
        }
    }

    changes_.departed.clear();
    changes_.lacking.clear();
    auto kept = watched.begin();
    for (const Watched& old : watched) {
        const Member& member = members[old.slot];
        if (member.id != old.id || member.mark != is_seen) [[unlikely]] {
            changes_.departed.push_back(old);
            continue;
        }
        if (member.revision != old.revision) [[unlikely]]
            changes_.lacking.push_back(old.id);
        *kept++ = old;
    }
    watched.erase(kept, watched.end());
    for (const Watched& arrival : arrivals_) changes_.lacking.push_back(arrival.id);
    merge_arrivals(watched);
    return changes_;
}

void Cast::merge_arrivals(std::vector<Watched>& watched) {
    std::ranges::sort(arrivals_, {}, &Watched::id);
    // Merged from the back, which needs no other room.
    std::size_t old_left = watched.size();
    if (const std::size_t size = old_left + arrivals_.size(); size > watched.capacity())
        watched.reserve(size + size / 8);  // doubling would waste much, for every viewer
    watched.resize(old_left + arrivals_.size());
    for (std::size_t end = watched.size(); !arrivals_.empty();) {
        if (old_left > 0 && watched[old_left - 1].id > arrivals_.back().id) {
            watched[--end] = watched[--old_left];
        } else {
            watched[--end] = arrivals_.back();
            arrivals_.pop_back();
        }
    }
}

}  // namespace helipad::room
