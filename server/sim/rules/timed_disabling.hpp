#pragma once

#include <set>

#include "server/sim/rules/world_entity_store.hpp"

namespace helipad::sim {

// Disables and enables the entities that have `disabled_times`. It goes by the tick alone, so saves need nothing of it.
class TimedDisabling {
public:
    void add(const SimEntity& entity);
    // `seconds` are those of the tick's end.
    void update(WorldEntityStore& store, double seconds);

private:
    std::set<EntityId> entities_;
};

}  // namespace helipad::sim
