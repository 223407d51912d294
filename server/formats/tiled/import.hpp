#pragma once

#include <string>

#include "protocol/file_source.hpp"
#include "server/formats/level/level.hpp"

namespace helipad::formats {

// A Tiled map, as XML or JSON. Both throw InputError.
Level import_tiled(const LevelRequest& request, FileSource& files);
// As if `request.file` held these bytes.
Level parse_tiled(std::string bytes, const LevelRequest& request, FileSource& files);

}  // namespace helipad::formats
