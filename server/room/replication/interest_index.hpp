#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/room/replication/interest_grid.hpp"
#include "server/script/visibility.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::room {

// An entity's slot in the interest index. When the entity is gone, another may reuse it.
using InterestSlot = std::uint32_t;

// An entity in one client's view.
struct VisibleEntity {
    static constexpr std::uint32_t unannounced = 0xffffffff;

    sim::EntityId id;
    InterestSlot slot;
    std::uint32_t revision = unannounced;  // of the description that the client has
};

// What one client can see.
struct VisibleSet {
    std::vector<VisibleEntity> entities;  // in order of id
    // Of the last search for them.
    Vec3 viewpoint;
    std::uint64_t generation = 0;
};

// How far past the interest radius something in view may go before it leaves.
double interest_margin(double interest_radius);

// A compact index of the world's entities, which finds those that each viewer can see.
class InterestIndex {
public:
    explicit InterestIndex(double interest_radius);

    void refresh(const sim::World& world);
    // Call after any refresh, and before update_visible(). Both arguments must live until the next call.
    void apply_visibility(const script::Visibility& visibility, const sim::World& world);
    [[nodiscard]] bool hides(InterestSlot slot, sim::EntityId viewer) const;

    struct VisibilityChanges {
        std::vector<VisibleEntity> left;         // in order of id
        std::vector<sim::EntityId> undescribed;  // in view, without their newest description
    };

    // An entity in range brings its parts and its carrier, which a client needs to place it. Entities hidden from the
    // viewer are left out. What has only moved into or out of range may wait for a later call. The result is valid
    // until the next call.
    const VisibilityChanges& update_visible(sim::EntityId viewer, Vec3 viewpoint, VisibleSet& set);

    // Valid while the world's add_remove_count is as at the last refresh.
    [[nodiscard]] const sim::EntityBounds& at(InterestSlot slot) const { return bounds_[bounds_indexes_[slot]]; }
    [[nodiscard]] sim::EntityId id_of(InterestSlot slot) const { return states_[slot].id; }
    [[nodiscard]] std::uint32_t revision_of(InterestSlot slot) const { return states_[slot].revision; }
    [[nodiscard]] std::size_t slot_count() const { return states_.size(); }

private:
    // The fields that update_visible() reads and writes.
    struct SlotState {
        sim::EntityId id = sim::EntityId::none;
        std::uint32_t revision = 0;
        std::uint32_t mark = 0;
        bool has_related = false;  // a carrier or parts
        bool has_parts : 1 = false;
        bool part : 1 = false;
        bool always_visible = false;
        bool restricted = false;  // it may be hidden from some
    };

    InterestSlot assign_slot(const sim::EntityBounds& entity);
    void free_unmarked_slots();
    void advance_marks();
    void mark_visible(InterestSlot slot);
    void mark_related_visible(InterestSlot slot);
    void mark_in_range(Vec3 viewpoint);
    void merge_entered(std::vector<VisibleEntity>& visible);

    float squared_radius_;
    // A viewer searches again once it has moved `slack_`, or the generation has changed. That changes at intervals, and
    // whenever an entity may have come into view without moving there.
    double slack_;
    std::uint64_t generation_ = 1;
    Tick next_generation_ = 0;
    std::uint64_t teleports_ = 0;
    std::vector<sim::EntityBounds> bounds_;
    std::vector<InterestSlot> bounds_slots_;
    std::vector<SlotState> states_;
    std::vector<std::uint32_t> bounds_indexes_;  // by slot
    std::vector<InterestSlot> carriers_;         // by slot; an entity without a carrier has its own slot here
    std::vector<InterestSlot> free_slots_;
    boost::unordered_flat_map<sim::EntityId, InterestSlot> slots_;
    std::vector<InterestSlot> always_visible_;
    InterestGrid grid_;
    bool grid_is_built_ = false;

    const sim::World* world_ = nullptr;
    const script::Visibility* visibility_ = nullptr;
    std::vector<InterestSlot> restricted_;
    sim::EntityId viewer_ = sim::EntityId::none;  // of the current update_visible()

    // A slot's mark is `was_seen_` if the current viewer saw it last time, and then `is_seen_` if it still does.
    std::uint32_t was_seen_ = 0, is_seen_ = 1;
    std::vector<VisibleEntity> entered_;
    VisibilityChanges changes_;
};

}  // namespace helipad::room
