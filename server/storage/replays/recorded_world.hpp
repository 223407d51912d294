#pragma once

#include <cstdint>

#include "server/base/memory_files.hpp"
#include "server/sim/world/world_def.hpp"
#include "server/storage/saved.pb.h"

namespace helipad::storage {

saved::v1::World recorded_world(const FileTree& files, std::uint32_t digest);

// From the recording's own files, never from the disk. Throws InputError.
sim::WorldDef load_recorded_world(const saved::v1::World& world);

}  // namespace helipad::storage
