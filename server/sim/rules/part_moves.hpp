#pragma once

#include <set>

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// The parts that scripts move. A part of a solid or a platform is detached, so that it carries its riders and is
// streamed like a scripted platform. Any other stays in its parent's body, at its new pose.
class PartMoves {
public:
    void set_local_pose(EntityStore& store, SimEntity& part, const Pose& pose);
    // Call after the kinematic entities have moved.
    void move_detached(EntityStore& store);

private:
    std::set<EntityId> detached_;
};

}  // namespace helipad::sim
