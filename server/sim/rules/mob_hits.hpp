#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/math/occupancy_grid.hpp"
#include "core/math/spatial_index.hpp"
#include "server/sim/rules/event.hpp"
#include "server/sim/rules/state_hasher.hpp"
#include "server/sim/rules/world_entity_store.hpp"

namespace helipad::sim {

// Whether the character has touched a mob or a trigger, or one part of it, at any time in this tick.
bool touches_sensor(const EntityStore& store, const SimEntity& character, const SimEntity& sensor);

// Raises one event for each time that a mob comes to touch a character, even if they pass within a tick.
class MobHitDetector {
public:
    void detect(WorldEntityStore& store, std::vector<WorldEvent>& events);
    void hash(StateHasher& hasher) const { hasher(touching_); }

private:
    static constexpr double cell_size = 8;
    using Pair = std::pair<EntityId, EntityId>;  // a player and a mob

    void index_characters(const WorldEntityStore& store);
    [[nodiscard]] bool any_character_in(const Bounds& region);
    void find_touched(const EntityStore& store, const SimEntity& mob, std::vector<Pair>& touching);

    std::vector<Pair> touching_;  // sorted
    OccupancyGrid occupancy_;     // of where a lazy mob may touch a character
    SpatialIndex characters_{cell_size};
    std::vector<Bounds> boxes_;
    std::vector<std::uint32_t> near_;
};

}  // namespace helipad::sim
