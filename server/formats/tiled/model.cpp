#include "server/formats/tiled/model.hpp"

#include <iterator>

#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "server/formats/tiled/limits.hpp"

namespace helipad::formats::tiled {
namespace {

void spend(std::size_t& spent, std::size_t count, std::size_t limit, std::string_view what, const Source& source) {
    if (count > limit - spent) refuse(source, fmt::format("the map is past the limit of {} {}", limit, what));
    spent += count;
}

}  // namespace

const TileInfo& Tileset::tile(std::uint32_t id) const {
    const auto found = tiles.find(id);
    return found == tiles.end() ? plain : found->second;
}

PlacedTile tile_numbered(Gid gid, const Tilesets& tilesets, const Source& user) {
    const Gid number = gid & number_bits;
    const auto after = tilesets.upper_bound(number);
    if (after != tilesets.begin()) {
        const auto& [first, tileset] = *std::prev(after);
        const std::uint32_t id = number - first;
        if (id < tileset->count || tileset->tiles.contains(id))
            return {tileset.get(), id, gid & (flipped_horizontally | flipped_vertically | flipped_diagonally)};
    }
    refuse(user, fmt::format("no tileset has the tile with gid {}; open the map in Tiled, and erase that tile or "
                             "restore its tileset",
                             number));
}

void Budget::spend_bytes(std::size_t count, const Source& source) {
    spend(bytes_, count, max_expanded_bytes, "bytes, with its templates, properties and shapes in place", source);
}

void Budget::spend_cells(std::size_t count, const Source& source) {
    spend(cells_, count, max_map_cells, "cells in all layers; crop it, or make it infinite", source);
}

void Budget::spend_chunks(std::size_t count, const Source& source) {
    spend(chunks_, count, max_map_chunks, "squares of 32 by 32 cells that hold a tile", source);
}

void Budget::spend_object(const Source& source) {
    spend(objects_, 1, max_map_objects, "objects", source);
}

void refuse(const Source& source, std::string_view why) {
    throw InputError(source.file, source.line, source.place.empty() ? why : fmt::format("{}: {}", source.place, why));
}

}  // namespace helipad::formats::tiled
