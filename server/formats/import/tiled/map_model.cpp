#include "server/formats/import/tiled/map_model.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/format.h>

#include "server/formats/import/level/keywords.hpp"
#include "server/formats/import/tiled/limits.hpp"

namespace helipad::formats::tiled {
namespace {

void add_within_limit(std::size_t& used, std::size_t count, std::size_t limit, std::string_view what,
                      const SourceLocation& source) {
    if (count > limit - used) fail_at(source, fmt::format("the map is past the limit of {} {}", limit, what));
    used += count;
}

}  // namespace

const TileInfo& Tileset::tile(std::uint32_t id) const {
    const auto found = tiles.find(id);
    return found == tiles.end() ? default_tile : found->second;
}

PlacedTile resolve_gid(Gid gid, const Tilesets& tilesets, const SourceLocation& user) {
    const Gid number = gid & gid_mask;
    const auto after = tilesets.upper_bound(number);
    if (after != tilesets.begin()) {
        const auto& [first, tileset] = *std::prev(after);
        const std::uint32_t id = number - first;
        if (id < tileset->count || tileset->tiles.contains(id))
            return {tileset.get(), id, gid & (flipped_horizontally | flipped_vertically | flipped_diagonally)};
    }
    fail_at(user, fmt::format("no tileset has the tile with gid {}; open the map in Tiled, and erase that tile or "
                              "restore its tileset",
                              number));
}

bool is_collision_layer(const TiledLayer& layer) {
    const std::string word = normalized_word(layer.name);
    const std::size_t start = std::min(word.find("collision"), word.find("collid"));
    if (start == std::string::npos) return false;
    const auto precedes = [&](std::string_view part) { return word.substr(0, start).ends_with(part); };
    const auto occurs = [&](std::string_view part) { return word.find(part) != std::string::npos; };
    return std::ranges::none_of(std::array{"no", "non", "not", "un", "without"}, precedes) &&
           std::ranges::none_of(std::array{"trigger", "sensor", "event", "zone", "enem", "damage", "death"}, occurs);
}

LayerKeys layer_keys_of(const Selections<LayerKeys>& selections, const std::string& name,
                        const SourceLocation& source) {
    LayerKeys all;
    for (const LayerKeys& keys : all_selected(selections, name, source)) {
        for (const auto flag : {&LayerKeys::solid, &LayerKeys::climbable, &LayerKeys::one_way, &LayerKeys::skip})
            if (keys.*flag) all.*flag = keys.*flag;
        if (keys.depth) all.depth = keys.depth;
    }
    return all;
}

void ImportBudget::count_bytes(std::size_t count, const SourceLocation& source) {
    add_within_limit(bytes_, count, max_expanded_bytes, "bytes, with its templates, properties and shapes in place",
                     source);
}

void ImportBudget::count_cells(std::size_t count, const SourceLocation& source) {
    add_within_limit(cells_, count, max_map_cells, "cells in all layers; crop it, or make it infinite", source);
}

void ImportBudget::count_chunks(std::size_t count, const SourceLocation& source) {
    add_within_limit(chunks_, count, max_map_chunks, "squares of 32 by 32 cells that hold a tile", source);
}

void ImportBudget::count_object(const SourceLocation& source) {
    add_within_limit(objects_, 1, max_map_objects, "objects", source);
}

}  // namespace helipad::formats::tiled
