#pragma once

#include <set>
#include <utility>
#include <vector>

#include "server/sim/rules/hooks.hpp"
#include "server/sim/rules/scene_query.hpp"
#include "server/sim/rules/state_hasher.hpp"

namespace helipad::sim {

// Keeps track of the characters and moving bodies in each trigger. Changes go to `hooks`, unless that is null.
class Triggers {
public:
    void add(const SimEntity& entity);
    void update(const EntityStore& store, SceneQuery& query, Hooks* hooks);
    // Call before any entity is removed. It leaves the triggers that it is in.
    void remove(EntityId entity, Hooks* hooks);

    [[nodiscard]] std::vector<EntityId> around(EntityId entity) const;
    void hash(StateHasher& hasher) const { hasher(inside_); }

private:
    using Pair = std::pair<EntityId, EntityId>;  // an entity, and a trigger that it is in

    std::set<EntityId> triggers_;
    std::vector<Pair> inside_;  // sorted
};

}  // namespace helipad::sim
