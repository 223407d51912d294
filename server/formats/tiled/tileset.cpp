#include "server/formats/tiled/tileset.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "server/formats/level/json_text.hpp"
#include "server/formats/tiled/properties.hpp"

namespace helipad::formats::tiled {
namespace {

Vec2 alignment_named(const std::string& name) {
    if (name.empty() || name == "unspecified") return {0, 1};
    Vec2 shares{0.5, 0.5};
    if (name.ends_with("left")) shares.x = 0;
    if (name.ends_with("right")) shares.x = 1;
    if (name.starts_with("top")) shares.y = 0;
    if (name.starts_with("bottom")) shares.y = 1;
    return shares;
}

// Old files leave the count, and even the image's size, to be found from the image.
std::uint32_t tiles_in_image(const Fields& tileset, Vec2 tile_size) {
    const bool is_collection =
        tileset.find("image") == nullptr && tileset.number("columns") == 0 &&
        std::ranges::any_of(tileset.list("tiles"), [](const nlohmann::json& tile) { return tile.contains("image"); });
    if (is_collection) return 0;
    const double spacing = tileset.number("spacing");
    const double margin = tileset.number("margin");
    const Vec2 image = tileset.pair("imagewidth", "imageheight");
    const auto fit = [&](double whole, double part) {
        return std::max(0.0, std::floor((whole - margin + spacing) / std::max(1.0, part + spacing)));
    };
    const double count = std::max(tileset.number("tilecount"), fit(image.x, tile_size.x) * fit(image.y, tile_size.y));
    return count < 1 || count > number_bits ? number_bits : static_cast<std::uint32_t>(count);
}

// Before Tiled 1.2, JSON kept tiles, and apart from them their properties, under their ids.
nlohmann::json with_tiles_listed(const Fields& tileset, nlohmann::json element) {
    nlohmann::json by_id = element["tiles"].is_object() ? element["tiles"] : nlohmann::json::object();
    if (const nlohmann::json* properties = tileset.find("tileproperties"))
        for (const auto& [id, members] : properties->items()) lay_over(by_id[id], {{"properties", members}});
    element["tiles"] = nlohmann::json::array();
    for (const auto& [id, tile] : by_id.items()) {
        if (tile.is_object()) tile["id"] = id;
        element["tiles"].push_back(std::move(tile));
    }
    element.erase("tileproperties");
    return element;
}

}  // namespace

Tileset read_tileset(const Fields& tileset, const std::filesystem::path& folder,
                     const std::function<Object(const Fields&)>& read_shape) {
    const nlohmann::json* tiles = tileset.find("tiles");
    if (tiles == nullptr ? tileset.find("tileproperties") != nullptr : tiles->is_object())
        return read_tileset(tileset.inner(with_tiles_listed(tileset, tileset.element())), folder, read_shape);

    Tileset result;
    result.name = tileset.text("name");
    result.plain.size = tileset.pair("tilewidth", "tileheight");
    result.count = tiles_in_image(tileset, result.plain.size);
    result.alignment = alignment_named(tileset.text("objectalignment"));
    result.fits_grid = tileset.text("tilerendersize") == "grid";
    result.keeps_aspect = tileset.text("fillmode") == "preserve-aspect-fit";
    if (const nlohmann::json* offset = tileset.find("tileoffset"))
        result.offset = tileset.inner(*offset).pair("x", "y");

    for (const nlohmann::json& element : tileset.list("tiles")) {
        const auto id = static_cast<std::uint32_t>(tileset.inner(element).whole("id", 0, number_bits));
        const Fields tile = tileset.inner(element, fmt::format("tile {}", id));
        TileInfo& info = result.tiles[id];
        info.class_name = tile.class_name();
        info.size = tile.pair("width", "height", tile.pair("imagewidth", "imageheight", result.plain.size));
        info.properties = read_properties(tile, folder);
        if (const nlohmann::json* group = tile.find("objectgroup"))
            for (const nlohmann::json& shape : tile.inner(*group).list("objects"))
                info.shapes.push_back(read_shape(tile.inner(shape)));
    }
    return result;
}

}  // namespace helipad::formats::tiled
