#pragma once

#include <memory>
#include <optional>

#include "server/sim/scene.hpp"

// What moves by a rule: platforms, followers and mobs.
namespace helipad::sim {

// Where a kinematic entity should be after a step, as far as no motion decides that.
struct Move {
    std::optional<Vec3> position;
    std::optional<Quat> rotation;
};

// Adds an entity where its motion has it at `tick`.
Node& add_ruled(Scene& scene, EntityId id, std::shared_ptr<const EntityDef> def, const Motion& motion, Tick tick);
// Puts a node where its motion has it at `tick`, as if it had always been there.
void pose_by_rule(Scene& scene, Node& node, Tick tick);
// Takes a node and its riders to the start of another motion.
void replace_motion(Scene& scene, Node& node, const Motion& motion);
// Likewise for a node that may have had none. It counts as a teleport only if the motion starts elsewhere.
void take_rule(Scene& scene, Node& node, const Motion& motion);
// Moves a kinematic node on by one tick.
void drive_platform(Scene& scene, Node& node, const Move& target = {});

}  // namespace helipad::sim
