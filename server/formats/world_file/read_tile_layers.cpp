#include <unordered_map>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include "server/formats/import/level/extrusion.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {
namespace {

constexpr std::string_view empty_symbol = ".";

using Legend = std::unordered_map<std::string_view, TileIndex>;

// `text` is valid UTF-8, and not empty.
std::string_view first_symbol(std::string_view text) {
    const int trail = boost::locale::utf::utf_traits<char>::trail_length(text.front());
    return text.substr(0, 1 + static_cast<std::size_t>(trail));
}

std::vector<TilePolygon> read_polygon(const TomlValue& value, Vec2 tile_size) {
    std::vector<Vec2> corners;
    for (const TomlValue& corner : value.list(max_legend_corners))
        corners.push_back(parse_vec2(corner, plus_or_minus(max_polygon_reach * std::max(tile_size.x, tile_size.y))));
    std::vector<TilePolygon> polygons;
    for (std::vector<Vec2>& piece : decompose_convex(corners)) polygons.push_back({std::move(piece)});
    if (polygons.empty()) value.fail("needs three or more corners, in order round an area, with no edges that cross");
    return polygons;
}

Tile read_tile(const TomlValue& value, std::string_view symbol, Vec2 tile_size) {
    const TomlTable table(value, {"name", "solid", "climbable", "one_way", "polygon", "data"});
    Tile tile{.name = std::string(symbol)};
    table.read_name("name", tile.name);
    if (const auto polygon = table.find("polygon")) {
        tile.polygons = read_polygon(*polygon, tile_size);
        tile.solid = true;
    }
    read_tile_collision(table, tile_size, tile);
    if (!tile.solid) table.warn_if_present({"polygon"}, "beside solid = false");
    if (const auto data = table.find("data")) tile.data = data->json(max_tile_data_bytes);
    return tile;
}

Legend read_legend(const TomlTable& table, TileLayer& layer) {
    Legend legend{{empty_symbol, 0}};
    const auto value = table.find("legend");
    if (!value) return legend;
    const std::vector<std::string_view> symbols = value->keys();
    if (symbols.size() > max_legend_tiles)
        value->fail(fmt::format("has {} tiles, past the limit of {}", symbols.size(), max_legend_tiles));
    for (const std::string_view symbol : symbols) {
        const TomlValue entry = value->find(symbol).value_or(*value);
        if (symbol.empty() || first_symbol(symbol) != symbol)
            entry.fail("a legend's key is the one character (one code point) that stands for the tile in rows");
        if (symbol == empty_symbol) entry.fail("\".\" always stands for an empty cell; pick another character");
        layer.tiles.push_back(read_tile(entry, symbol, layer.tile_size));
        legend.emplace(symbol, static_cast<TileIndex>(layer.tiles.size()));
    }
    return legend;
}

// Returns the row's length in cells.
std::size_t read_row(const TomlValue& row, std::int32_t y, const Legend& legend, TileLayer& layer) {
    std::size_t x = 0;
    for (std::string_view rest = row.text(); !rest.empty(); ++x) {
        if (x == max_layer_side) row.fail(fmt::format("row {} is past the limit of {} cells", y + 1, max_layer_side));
        const std::string_view symbol = first_symbol(rest);
        rest.remove_prefix(symbol.size());
        const auto found = legend.find(symbol);
        if (found == legend.end())
            row.fail(
                fmt::format("{} in row {}, column {} is not in the legend; add it, or write \".\" for an empty cell",
                            in_quotes(symbol), y + 1, x + 1));
        if (found->second != 0) layer.set({static_cast<std::int32_t>(x), y}, found->second);
    }
    return x;
}

void read_rows(const TomlTable& table, const Legend& legend, TileLayer& layer, std::size_t& cells) {
    std::size_t first_width = 0;
    bool ragged = false;
    std::int32_t y = 0;
    for (const TomlValue& row : table.list("rows", max_layer_side)) {
        const std::size_t width = read_row(row, y++, legend, layer);
        cells += width;
        if (cells > max_cells) row.fail(fmt::format("the layers pass the limit of {} cells in all", max_cells));
        const Vec2 corner = layer.offset + Vec2{static_cast<double>(width) * layer.tile_size.x, y * layer.tile_size.y};
        if (std::max(corner.x, corner.y) > max_distance * layer.plane.pixels_per_meter)
            row.fail(fmt::format("row {} reaches past the limit of {} m from the plane's origin", y, max_distance));
        if (y == 1) first_width = width;
        if (width == first_width || ragged) continue;
        ragged = true;
        row.warn(fmt::format("row {} has {} cells and the first has {}; the shorter is filled up with \".\"", y, width,
                             first_width));
    }
}

}  // namespace

void read_tile_collision(const TomlTable& table, Vec2 tile_size, Tile& tile) {
    if (const auto value = table.find("one_way")) {
        const bool one_way = value->boolean();
        if (one_way && tile.polygons.empty())
            tile.polygons.push_back({{{0, 0}, {tile_size.x, 0}, tile_size, {0, tile_size.y}}});
        for (TilePolygon& polygon : tile.polygons) polygon.one_way = one_way;
        tile.solid = tile.solid || one_way;
    }
    table.read("solid", tile.solid);
    table.read("climbable", tile.climbable);
    if (!tile.solid) tile.polygons.clear();
}

void warn_if_cells_too_small(const TomlTable& table, const TileLayer& layer, const sim::CharacterDef& character) {
    const double across = 2 * character.radius * layer.plane.pixels_per_meter;
    const double along = layer.plane.kind == PlaneKind::wall ? character.height * layer.plane.pixels_per_meter : across;
    if ((across / layer.tile_size.x + 2) * (along / layer.tile_size.y + 2) > max_query_cells)
        table.value_or_table("tile_size")
            .warn(fmt::format("a character covers over {} of these cells, too many to sense; make them larger",
                              max_query_cells));
}

void read_tile_layers(const TomlTable& root, WorldDraft& draft) {
    std::size_t cells = 0;
    for (const TomlValue& value : root.list("tile_layer", max_tile_layers)) {
        const TomlTable table(value, {"name", "plane", "tile_size", "offset", "depth", "rows", "legend"});
        TileLayer& layer = draft.world.tile_layers.emplace_back();
        layer.name = draft.tile_layers.add(table);
        layer.plane = draft.world.planes[draft.planes.find(table.require("plane"))];
        const double scale = layer.plane.pixels_per_meter;
        table.read("tile_size", layer.tile_size, {0.001, max_distance * scale});
        if (std::min(layer.tile_size.x, layer.tile_size.y) / scale < min_size)
            table.value_or_table("tile_size")
                .fail(fmt::format("a tile must be at least {} m wide; raise tile_size or lower the plane's "
                                  "pixels_per_meter",
                                  min_size));
        table.read("offset", layer.offset, plus_or_minus(max_distance * scale));
        table.read("depth", layer.depth, {min_size, max_distance});
        const Legend legend = read_legend(table, layer);
        read_rows(table, legend, layer, cells);
        warn_if_cells_too_small(table, layer, draft.world.character);
    }
}

}  // namespace helipad::formats
