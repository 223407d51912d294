#pragma once

#include "core/movement/controllers/controller.hpp"

namespace helipad::sim {

// A loader whose controllers of one source use one engine on each thread, whichever room they are in. A controller
// keeps nothing between steps, so only the cost changes: it is loaded once, and stays in the processor's caches.
ControllerLoader share_engines(ControllerLoader load);

}  // namespace helipad::sim
