#pragma once

#include <string>

#include "server/base/file_source.hpp"
#include "server/formats/import/level/level.hpp"

namespace helipad::formats {

// A Tiled map, as XML or JSON. Both throw InputError.
ImportedLevel import_tiled(const ImportRequest& request, FileSource& files);
// As if `request.file` held these bytes.
ImportedLevel parse_tiled(std::string bytes, const ImportRequest& request, FileSource& files);

}  // namespace helipad::formats
