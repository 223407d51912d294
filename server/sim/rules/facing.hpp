#pragma once

#include <cstdint>
#include <vector>

#include "server/sim/rules/state_hasher.hpp"
#include "server/sim/rules/world_entity_store.hpp"

namespace helipad::sim {

// Turns entities with `face_movement` the way that their sources really moved.
class FacingSystem {
public:
    // A deck that faces something moved by a Motion can turn before its riders move. The rest wait for everything.
    enum class Phase : std::uint8_t { early, late };

    void add(const SimEntity& entity, const SimEntity& source);
    void update(WorldEntityStore& store, Phase phase);
    void hash(StateHasher& hasher) const;

private:
    struct Tracked {
        EntityId entity, source;
        Vec3 last_position;  // the source's position
        Phase phase;
    };
    std::vector<Tracked> tracked_;
};

}  // namespace helipad::sim
