#pragma once

#include <filesystem>
#include <functional>

#include "server/formats/tiled/fields.hpp"
#include "server/formats/tiled/model.hpp"

namespace helipad::formats::tiled {

// `folder` is as for read_properties, and `read_shape` reads one of a tile's collision objects.
Tileset read_tileset(const Fields& tileset, const std::filesystem::path& folder,
                     const std::function<Object(const Fields&)>& read_shape);

}  // namespace helipad::formats::tiled
