#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/formats/import/godot/scene/import_context.hpp"

namespace helipad::formats::godot {

// Which tile a cell holds.
struct TileId {
    std::uint16_t source = 0, x = 0, y = 0;
    std::uint16_t alternative = 0;  // with the cell's flips in its high bits
    friend auto operator<=>(const TileId&, const TileId&) = default;
};

class TileSetReader {
public:
    // Reads the tile set of a TileMap or TileMapLayer. Throws InputError if it is missing, or its cells are not
    // rectangles.
    TileSetReader(ImportContext& context, const GodotNode& map);

    [[nodiscard]] Vec2 tile_size() const { return tile_size_; }
    // With its polygons about the cell's centre. Nothing if the set has no such tile.
    std::optional<Tile> tile(TileId id);
    // Absent unless the tile is a scene.
    PropertyValue scene(TileId id);

private:
    const std::optional<GodotObject>& source(std::uint16_t id);
    void add_polygons(Tile& tile, const GodotObject& atlas, const std::string& prefix, TileId id);
    void add_custom_data(Tile& tile, const GodotObject& atlas, const std::string& prefix);

    ImportContext& context_;
    const GodotNode& map_;
    GodotObject set_;
    Vec2 tile_size_;
    std::map<std::uint16_t, std::optional<GodotObject>> sources_;
};

}  // namespace helipad::formats::godot
