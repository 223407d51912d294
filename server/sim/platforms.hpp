#pragma once

#include "server/sim/scene.hpp"

// What moves by a rule: platforms, followers and mobs.
namespace helipad::sim {

// Adds an entity where its motion has it at `tick`.
Node& add_ruled(Scene& scene, EntityId id, std::shared_ptr<const EntityDef> def, const Motion& motion, Tick tick);
// Puts a node where its motion has it at `tick`, as if it had always been there.
void pose_by_rule(Scene& scene, Node& node, Tick tick);
// Takes a node and its riders to the start of another motion.
void replace_motion(Scene& scene, Node& node, const Motion& motion);
// Likewise for a node that may have had none. It counts as a teleport only if the motion starts elsewhere.
void take_rule(Scene& scene, Node& node, const Motion& motion);
// Readies a platform or a mob for its Move, which drive_platforms() then makes.
void start_guiding(Scene& scene, Node& node);
// Moves every driven node on by one tick.
void drive_platforms(Scene& scene);

}  // namespace helipad::sim
