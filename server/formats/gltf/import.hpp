#pragma once

#include <string>

#include "protocol/file_source.hpp"
#include "server/formats/level/level.hpp"

namespace helipad::formats {

// A glTF scene, as .gltf or .glb. Both throw InputError.
Level import_gltf(const LevelRequest& request, FileSource& files);
// As if `request.file` held these bytes.
Level parse_gltf(std::string bytes, const LevelRequest& request, FileSource& files);

}  // namespace helipad::formats
