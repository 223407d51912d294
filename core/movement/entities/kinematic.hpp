#pragma once

#include <memory>
#include <optional>

#include "core/movement/entities/entity_store.hpp"

// Kinematic entities, which a Motion or a script moves: platforms, followers and mobs.
namespace helipad::sim {

// Where a kinematic entity should be after a step, apart from what its motion sets.
struct PendingMove {
    std::optional<Vec3> position;
    std::optional<Quat> rotation;
};

// Adds an entity where its motion has it at `tick`.
SimEntity& add_with_motion(EntityStore& store, EntityId id, std::shared_ptr<const EntityDef> def, const Motion& motion,
                           Tick tick);
// Puts an entity where its motion has it at `tick`, as if it had always been there.
void pose_from_motion(EntityStore& store, SimEntity& entity, Tick tick);
// Takes an entity and its riders to the start of another motion.
void replace_motion(EntityStore& store, SimEntity& entity, const Motion& motion);
// Likewise for an entity that may have had none. It counts as a teleport only if the motion starts elsewhere.
void assign_motion(EntityStore& store, SimEntity& entity, const Motion& motion);
// Moves a kinematic entity on by one tick.
void move_kinematic_entity(EntityStore& store, SimEntity& entity, const PendingMove& target = {});

}  // namespace helipad::sim
