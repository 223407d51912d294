#pragma once

#include "protocol/helipad.wire.h"

namespace helipad::client {

// Turns the scenery's patches into whole values in its `public_state`, so that nothing else need know of them. `known`
// is the public state so far. Throws BadMessage.
void expand_patches(wire::Scenery& scenery, const wire::Struct& known);

}  // namespace helipad::client
