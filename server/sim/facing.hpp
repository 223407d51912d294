#pragma once

#include <cstdint>
#include <vector>

#include "server/sim/hasher.hpp"
#include "server/sim/world_scene.hpp"

namespace helipad::sim {

// Turns entities with `face_movement` the way that their sources really moved.
class Facings {
public:
    // A deck that faces something moved by a rule can turn before its riders move. The rest wait for everything.
    enum class Stage : std::uint8_t { early, late };

    void add(const Node& node, const Node& source);
    void turn(WorldScene& scene, Stage stage);
    void hash(Hasher& hasher) const;

private:
    struct Facer {
        EntityId entity, source;
        Vec3 last_seen;  // the source's position
        Stage stage;
    };
    std::vector<Facer> facers_;
};

}  // namespace helipad::sim
