#pragma once

#include <string_view>

#include "server/script/runtime/runtime.hpp"

namespace helipad::script {

// Fills in the error's stack and place from QuickJS's text. With a script, they follow its source maps.
void read_stack(std::string_view stack, const sim::ScriptDef* script, ScriptError& error);

}  // namespace helipad::script
