#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/client/replication/replicated_world.hpp"

namespace helipad::client {

// The entities in view as a flat list, with what changes only when the view does. It spares each frame the fixed ones.
class ViewIndex {
public:
    struct Entry {
        const RemoteEntity* entity = nullptr;
        std::uint32_t id = 0;
        std::uint32_t root = 0;  // the position of its parent in the list, or else its own
        bool fixed = false;
        bool streamed = false;   // its pose comes from its states
        bool by_rule = false;    // or from its motion; for a part it is neither
        bool solid = false;      // bodies can rest on it
        bool touchable = false;  // of a root: a player can touch it, or one of its parts
        double reach = 0;        // of a root that moves: how far it and its parts extend from its origin
        Pose pose;               // in the world, if it is fixed
        Bounds bounds;           // likewise
    };

    // Call it whenever the world may have changed, because the entries point into it.
    void update(const ReplicatedWorld& world);

    // It changes whenever the list does.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    // In order of id.
    [[nodiscard]] std::span<const Entry> all() const { return entries_; }
    // The positions in all() of those that are not fixed, in order.
    [[nodiscard]] std::span<const std::uint32_t> moving() const { return moving_; }
    [[nodiscard]] const Entry& root_of(const Entry& entry) const { return entries_[entry.root]; }
    // Null unless it is in view.
    [[nodiscard]] const Entry* find(std::uint32_t id) const;

private:
    void join_parent(Entry& part);

    std::uint64_t revision_ = 0;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> moving_;
};

// A box around the entity at that pose. It is quick to make, and not the tightest.
Bounds loose_bounds(const RemoteEntity& entity, const Pose& pose);
// Characters touch nothing, and neither do mobs without a seat or a ladder.
bool is_touchable(const RemoteEntity& entity);

}  // namespace helipad::client
