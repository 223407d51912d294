#pragma once

#include <cstdint>
#include <vector>

#include "server/sim/hasher.hpp"
#include "server/sim/scene.hpp"

namespace helipad::sim {

// Closes `share` of the shorter angle.
double turned_towards(double angle, double target, double share);

// Turns entities with `face_movement` the way that their sources really moved.
class Facings {
public:
    // A deck that faces something moved by a rule can turn before its riders move. The rest wait for everything.
    enum class Stage : std::uint8_t { early, late };

    void add(const Node& node, const Node& source);
    void turn(Scene& scene, Stage stage);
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
