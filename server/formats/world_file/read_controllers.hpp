#pragma once

#include <memory>
#include <vector>

#include "server/formats/world_file/world_draft.hpp"

// A controller is read in two steps, because what it declares may depend on `data`, which levels add to later.
namespace helipad::formats {

// Those of server/worlds/controllers, under names such as "helipad:car".
std::vector<sim::ControllerSource> shipped_controllers();
// Reads the file, or the shipped controller, that the value names.
std::shared_ptr<const sim::ControllerDef> read_controller(const TomlValue& value, WorldDraft& draft);
// Runs each controller's file with its data, and fills in the world's buttons. Throws InputError.
void load_controllers(sim::WorldDef& world);

}  // namespace helipad::formats
