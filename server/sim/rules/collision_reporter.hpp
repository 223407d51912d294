#pragma once

#include <map>
#include <vector>

#include "server/sim/rules/hooks.hpp"
#include "server/sim/rules/scene_query.hpp"
#include "server/sim/rules/state_hasher.hpp"

namespace helipad::sim {

// Reports to the hooks each time that a scripted dynamic body starts to touch something.
class CollisionReporter {
public:
    void add(const SimEntity& entity);
    // Call when everything has moved.
    void detect(const EntityStore& store, SceneQuery& query, Hooks& hooks);
    void hash(StateHasher& hasher) const;

private:
    std::map<EntityId, std::vector<EntityId>> touching_;
};

}  // namespace helipad::sim
