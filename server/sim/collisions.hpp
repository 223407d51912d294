#pragma once

#include <map>
#include <vector>

#include "server/sim/hasher.hpp"
#include "server/sim/hooks.hpp"
#include "server/sim/probe.hpp"

namespace helipad::sim {

// Tells of each time that a crate or a helicopter with a script comes to touch something.
class Collisions {
public:
    void add(const Node& node);
    // Call when everything has moved.
    void detect(const Scene& scene, Probe& probe, Hooks& hooks);
    void hash(Hasher& hasher) const;

private:
    std::map<EntityId, std::vector<EntityId>> touching_;
};

}  // namespace helipad::sim
