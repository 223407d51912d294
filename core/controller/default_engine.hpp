#pragma once

#include <string>
#include <vector>

#include "core/movement/controllers/controller.hpp"

// A native build links QuickJS, which may be Bellard's or quickjs-ng. WebAssembly asks its host for it.
namespace helipad::controller {

// A sim::ControllerLoader.
sim::LoadedController load_with_quickjs(const sim::ControllerSource& source);

// The files of prelude/, in the order that they run. Each is a function that adds to one object that they share.
std::vector<std::string> prelude_parts();

}  // namespace helipad::controller
