#pragma once

#include "protocol/file_source.hpp"
#include "server/formats/level/level.hpp"

namespace helipad::formats {

// A Godot 4 text scene. Throws InputError.
Level import_godot(const LevelRequest& request, FileSource& files);

}  // namespace helipad::formats
