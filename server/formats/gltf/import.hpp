#pragma once

#include "server/formats/level/level.hpp"

namespace helipad::formats {

// A glTF scene, as .gltf or .glb. Throws InputError.
Level import_gltf(const LevelRequest& request);

}  // namespace helipad::formats
