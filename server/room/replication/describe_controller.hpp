#pragma once

#include "protocol/helipad.pb.h"
#include "server/sim/world/world.hpp"

// What clients are told of controllers.
namespace helipad::room {

void describe_controller_files(const sim::WorldDef& def, v1::Welcome& out);
void describe(const sim::ControllerDef& def, v1::Controller& out);
// All of it, for the client that predicts the body.
void describe(const sim::ControllerDef& def, const sim::ControllerStatus& status, v1::OwnController& out);
// Its height and its shared fields, for a binary client and for a JSON one. The entity must have a controller.
void describe_shared_state(const sim::Entity& entity, v1::ControllerUpdate& out);
void describe_shared_state(const sim::Entity& entity, v1::Entity& out);

}  // namespace helipad::room
