#pragma once

#include <filesystem>
#include <functional>

#include "server/formats/import/tiled/element_reader.hpp"
#include "server/formats/import/tiled/map_model.hpp"

namespace helipad::formats::tiled {

// `folder` is as for read_properties, and `read_shape` reads one of a tile's collision objects.
Tileset read_tileset(const ElementReader& tileset, const std::filesystem::path& folder,
                     const std::function<TiledObject(const ElementReader&)>& read_shape);

}  // namespace helipad::formats::tiled
