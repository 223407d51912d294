#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "server/geometry/footprints.hpp"
#include "server/geometry/spatial_index.hpp"
#include "server/sim/event.hpp"
#include "server/sim/hasher.hpp"
#include "server/sim/world_scene.hpp"

namespace helipad::sim {

// Raises one event for each time that a mob comes to touch a character, even if they pass within a tick.
class MobHits {
public:
    void detect(WorldScene& scene, std::vector<Event>& events);
    void hash(Hasher& hasher) const { hasher(touching_); }

private:
    static constexpr double cell_size = 8;
    using Pair = std::pair<EntityId, EntityId>;  // a player and a mob

    void index_characters(const WorldScene& scene);
    [[nodiscard]] bool any_character_in(const Bounds& region);
    void find_touched(const Scene& scene, const Node& mob, std::vector<Pair>& touching);

    std::vector<Pair> touching_;  // sorted
    Footprints footprints_;       // of where a rover may touch a character
    SpatialIndex characters_{cell_size};
    std::vector<Bounds> boxes_;
    std::vector<std::uint32_t> near_;
};

}  // namespace helipad::sim
