#pragma once

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// After a step, puts each body that a fast platform has gone through back in front of it. Substeps are rationed, so a
// platform that meets many bodies at once misses some.
void sweep_platforms(EntityStore& store);

}  // namespace helipad::sim
