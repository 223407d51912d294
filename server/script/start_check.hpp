#pragma once

#include <optional>
#include <string>

#include "server/script/script_system.hpp"

namespace helipad::script {

// Runs each script's top level and onStart in a world of its own, which is then dropped. "FILE:LINE: message" for the
// first that does not compile, throws, or passes a budget. Escape it before showing it.
std::optional<std::string> find_start_error(const sim::WorldDef& def, const CheckMemory& check_memory = {});

}  // namespace helipad::script
