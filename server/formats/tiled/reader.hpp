#pragma once

#include <filesystem>
#include <string>

#include "protocol/file_source.hpp"
#include "server/formats/tiled/model.hpp"

namespace helipad::formats::tiled {

// The map that `file` holds as `bytes`, with the tilesets and templates that it names. Throws InputError.
Map read_map(std::string bytes, const std::filesystem::path& file, FileSource& files, Budget& budget);

}  // namespace helipad::formats::tiled
