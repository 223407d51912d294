#pragma once

#include "server/base/file_source.hpp"
#include "server/formats/import/level/level.hpp"

namespace helipad::formats {

// A Godot 4 text scene. Throws InputError.
ImportedLevel import_godot(const ImportRequest& request, FileSource& files);

}  // namespace helipad::formats
