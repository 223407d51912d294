#pragma once

#include <span>

namespace helipad::script {

// The files of prelude/, in the order that they run. Each is a function that takes the native members.
std::span<const char* const> prelude_sources();

}  // namespace helipad::script
