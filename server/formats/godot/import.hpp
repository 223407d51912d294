#pragma once

#include "server/formats/level/level.hpp"

namespace helipad::formats {

// A Godot 4 text scene. Throws InputError.
Level import_godot(const LevelRequest& request);

}  // namespace helipad::formats
