#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/movement/entities/kinematic.hpp"
#include "server/sim/rules/world_entity_store.hpp"

namespace helipad::sim {

// Whether a script's move is too far to travel in one tick, and so is a teleport.
bool is_teleport(const EntityStore& store, const SimEntity& entity, Vec3 position);

// Where scripts want entities after the next step.
class ScriptMoves {
public:
    // The entity's move, to be filled in.
    PendingMove& request(EntityId entity);
    void cancel(EntityId entity) { moves_.erase(entity); }
    [[nodiscard]] std::optional<PendingMove> find(EntityId entity) const;
    // The entities that have got a move since the last call, in order.
    std::vector<EntityId> take_requested() { return std::exchange(requested_, {}); }

    // Call before a step. Dynamic bodies make their moves at once, and the other entities get ready for theirs.
    void start(WorldEntityStore& store);
    // Moves every kinematic entity on by one tick, by its motion and its pending move.
    void move_kinematic_entities(EntityStore& store);

private:
    PendingMove take(EntityId entity);

    boost::unordered_flat_map<EntityId, PendingMove> moves_;
    std::vector<EntityId> requested_;
};

}  // namespace helipad::sim
