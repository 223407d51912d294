#pragma once

#include <string>

#include "server/script/runtime/runtime.hpp"
#include "server/sim/world/world_def.hpp"

namespace helipad::script {

// The error's message. Where QuickJS says only "not a function" or "of undefined", it adds the name from the source.
std::string explain_error(const ScriptError& error, const sim::ScriptDef& entry);
// Whether it names a variable, a method, or a member of `$` or `helipad` that does not exist. Such an error does not
// depend on the game's state.
bool is_misspelling(const ScriptError& error, const sim::ScriptDef& entry);

}  // namespace helipad::script
