#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/room/replication/interest_grid.hpp"
#include "server/script/visibility.hpp"
#include "server/sim/world.hpp"

namespace helipad::room {

// An entity's place in the cast. When the entity is gone, another may get it.
using Slot = std::uint32_t;

// An entity in one client's view.
struct Watched {
    static constexpr std::uint32_t unannounced = 0xffffffff;

    sim::EntityId id;
    Slot slot;
    std::uint32_t revision = unannounced;  // of the description that the client has
};

// How far past the interest radius something in view may go before it leaves.
double interest_margin(double interest_radius);

// The world's entities, packed for the question that every viewer asks: what can I see?
class Cast {
public:
    explicit Cast(double interest_radius);

    void refresh(const sim::World& world);
    // Call after any refresh, and before looking. Both must last until the next call.
    void apply(const script::Visibility& visibility, const sim::World& world);
    [[nodiscard]] bool hides(Slot slot, sim::EntityId viewer) const;

    struct Changes {
        std::vector<Watched> departed;       // in order of id
        std::vector<sim::EntityId> lacking;  // in view, without their newest description
    };

    // Brings a list in order of id up to date. What is in range comes with all that a client needs to place it: its
    // parts and what carries it. What is hidden from the viewer never does. Valid until the next call.
    const Changes& look(sim::EntityId viewer, Vec3 eye, std::vector<Watched>& watched);

    // Valid while the world's turnover is as at the last refresh.
    [[nodiscard]] const sim::Whereabouts& at(Slot slot) const { return survey_[survey_places_[slot]]; }
    [[nodiscard]] sim::EntityId id_of(Slot slot) const { return members_[slot].id; }
    [[nodiscard]] std::uint32_t revision_of(Slot slot) const { return members_[slot].revision; }
    [[nodiscard]] std::size_t slots() const { return members_.size(); }

private:
    // What a look reads and writes.
    struct Member {
        sim::EntityId id = sim::EntityId::none;
        std::uint32_t revision = 0;
        std::uint32_t mark = 0;
        bool has_relatives = false;  // a carrier or parts
        bool has_parts : 1 = false;
        bool part : 1 = false;
        bool always_visible = false;
        bool restricted = false;  // it may be hidden from some
    };

    Slot enrol(const sim::Whereabouts& entity);
    void drop_unmarked();
    void next_marks();
    void keep(Slot slot);
    void keep_relatives(Slot slot);
    void merge_arrivals(std::vector<Watched>& watched);

    float squared_radius_;
    std::vector<sim::Whereabouts> survey_;
    std::vector<Slot> survey_slots_;
    std::vector<Member> members_;
    std::vector<std::uint32_t> survey_places_;  // by slot
    std::vector<Slot> carriers_;                // likewise; its own for none
    std::vector<Slot> free_;
    boost::unordered_flat_map<sim::EntityId, Slot> slots_;
    std::vector<Slot> always_visible_;
    InterestGrid grid_;

    const sim::World* world_ = nullptr;
    const script::Visibility* visibility_ = nullptr;
    std::vector<Slot> restricted_;
    sim::EntityId viewer_ = sim::EntityId::none;  // of the current look

    // A member's mark is `was_seen_` if the current viewer saw it last time, and then `is_seen_` if it still does.
    std::uint32_t was_seen_ = 0, is_seen_ = 1;
    std::vector<Watched> arrivals_;
    Changes changes_;
};

}  // namespace helipad::room
