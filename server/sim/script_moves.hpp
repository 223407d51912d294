#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/sim/platforms.hpp"
#include "server/sim/world_scene.hpp"

namespace helipad::sim {

// Where scripts want entities after the next step.
class ScriptMoves {
public:
    // The entity's move, to be filled in.
    Move& request(EntityId entity);
    void cancel(EntityId entity) { moves_.erase(entity); }
    [[nodiscard]] std::optional<Move> find(EntityId entity) const;
    // The entities that have got a move since the last call, in order.
    std::vector<EntityId> take_requested() { return std::exchange(requested_, {}); }

    // Call before a step. Dynamic bodies make their moves at once, and the other entities get ready for theirs.
    void start(WorldScene& scene);
    // Moves every kinematic node on by one tick, by its motion and its move.
    void drive_platforms(Scene& scene);

private:
    Move take(EntityId entity);

    boost::unordered_flat_map<EntityId, Move> moves_;
    std::vector<EntityId> requested_;
};

}  // namespace helipad::sim
