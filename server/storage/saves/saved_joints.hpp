#pragma once

#include "server/storage/saves/save_reader.hpp"

namespace helipad::storage {

void write_joints(pb::Save& save, const sim::WorldCheckpoint& world, const WorldFingerprint& world_fingerprint);
// After the entities. A joint that the world file has changed or added starts as the file has it.
void read_joints(SaveReader& reader, sim::WorldCheckpoint& world);

}  // namespace helipad::storage
