#include "server/formats/import/tiled/tileset.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/tiled/properties.hpp"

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
std::uint32_t tiles_in_image(const ElementReader& tileset, Vec2 tile_size) {
    const bool is_collection =
        tileset.find("image") == nullptr && tileset.number("columns") == 0 &&
        std::ranges::any_of(tileset.list("tiles"), [](const nlohmann::json& tile) { return tile.contains("image"); });
    if (is_collection) return 0;
    const double spacing = tileset.number("spacing");
    const double margin = tileset.number("margin");
    const Vec2 image = tileset.vec2("imagewidth", "imageheight");
    const auto fit = [&](double whole, double part) {
        return std::max(0.0, std::floor((whole - margin + spacing) / std::max(1.0, part + spacing)));
    };
    const double count = std::max(tileset.number("tilecount"), fit(image.x, tile_size.x) * fit(image.y, tile_size.y));
    return count < 1 || count > gid_mask ? gid_mask : static_cast<std::uint32_t>(count);
}

// Before Tiled 1.2, JSON kept tiles, and apart from them their properties, under their ids.
nlohmann::json with_tiles_listed(const ElementReader& tileset, nlohmann::json element) {
    nlohmann::json by_id = element["tiles"].is_object() ? element["tiles"] : nlohmann::json::object();
    if (const nlohmann::json* properties = tileset.find("tileproperties"))
        for (const auto& [id, members] : properties->items()) merge_json(by_id[id], {{"properties", members}});
    element["tiles"] = nlohmann::json::array();
    for (const auto& [id, tile] : by_id.items()) {
        if (tile.is_object()) tile["id"] = id;
        element["tiles"].push_back(std::move(tile));
    }
    element.erase("tileproperties");
    return element;
}

}  // namespace

Tileset read_tileset(const ElementReader& tileset, const std::filesystem::path& folder,
                     const std::function<TiledObject(const ElementReader&)>& read_shape) {
    const nlohmann::json* tiles = tileset.find("tiles");
    if (tiles == nullptr ? tileset.find("tileproperties") != nullptr : tiles->is_object())
        return read_tileset(tileset.child(with_tiles_listed(tileset, tileset.element())), folder, read_shape);

    Tileset result;
    result.name = tileset.text("name");
    result.default_tile.size = tileset.vec2("tilewidth", "tileheight");
    result.count = tiles_in_image(tileset, result.default_tile.size);
    result.alignment = alignment_named(tileset.text("objectalignment"));
    result.fits_grid = tileset.text("tilerendersize") == "grid";
    result.keeps_aspect = tileset.text("fillmode") == "preserve-aspect-fit";
    if (const nlohmann::json* offset = tileset.find("tileoffset"))
        result.offset = tileset.child(*offset).vec2("x", "y");

    for (const nlohmann::json& element : tileset.list("tiles")) {
        const auto id = static_cast<std::uint32_t>(tileset.child(element).integer("id", 0, gid_mask));
        const ElementReader tile = tileset.child(element, fmt::format("tile {}", id));
        TileInfo& info = result.tiles[id];
        info.class_name = tile.class_name();
        info.size = tile.vec2("width", "height", tile.vec2("imagewidth", "imageheight", result.default_tile.size));
        info.properties = read_properties(tile, folder);
        if (const nlohmann::json* group = tile.find("objectgroup"))
            for (const nlohmann::json& shape : tile.child(*group).list("objects"))
                info.shapes.push_back(read_shape(tile.child(shape)));
    }
    return result;
}

}  // namespace helipad::formats::tiled
