#pragma once

#include <string>

#include "server/base/file_source.hpp"
#include "server/formats/import/level/level.hpp"

namespace helipad::formats {

// A glTF scene, as .gltf or .glb. Both throw InputError.
ImportedLevel import_gltf(const ImportRequest& request, FileSource& files);
// As if `request.file` held these bytes.
ImportedLevel parse_gltf(std::string bytes, const ImportRequest& request, FileSource& files);

}  // namespace helipad::formats
