#pragma once

#include <filesystem>
#include <string>

#include "server/base/file_source.hpp"
#include "server/formats/import/tiled/map_model.hpp"

namespace helipad::formats::tiled {

// The map that `file` holds as `bytes`, with the tilesets and templates that it names. Throws InputError.
TiledMap read_map(std::string bytes, const std::filesystem::path& file, FileSource& files, ImportBudget& budget);

}  // namespace helipad::formats::tiled
