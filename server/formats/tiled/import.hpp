#pragma once

#include "server/formats/level/level.hpp"

namespace helipad::formats {

// A Tiled map, as .tmx or .tmj. Throws InputError.
Level import_tiled(const LevelRequest& request);

}  // namespace helipad::formats
