#pragma once

#include <string>
#include <vector>

#include "server/formats/import/tiled/map_model.hpp"
#include "server/formats/import/tiled/properties.hpp"

// The areas that objects and tiles cover, as convex polygons.
namespace helipad::formats::tiled {

// From an object's own pixels to those of its layer or tile.
Vec2 object_to_parent(const TiledObject& object, Vec2 point);

// Empty for a point, and for a polygon that crosses itself. An open polyline is a wall `thickness` wide.
std::vector<TilePolygon> object_outline(const TiledObject& object, double thickness, ImportBudget& budget);

// How a tile is drawn: at `size`, before a diagonal flip swaps its sides, with its bottom left at `corner`.
struct TileFrame {
    PlacedTile tile;
    Vec2 corner, size;

    // From the pixels of the tile's image.
    [[nodiscard]] Vec2 place(Vec2 point) const;
    [[nodiscard]] TilePolygon whole_image() const;
};

// A tile's collision shapes, in place. One that cannot be used is added to `skipped`.
std::vector<TilePolygon> tile_outline(const TileFrame& frame, ImportBudget& budget, std::vector<SkippedItem>& skipped);

// Why object_outline gave nothing for a polygon.
std::string invalid_polygon_message();

bool has_collision_shapes(const TileInfo& tile);

// A tile's collision flags, which are taken out of `properties`.
CollisionFlags take_tile_flags(const TileInfo& tile, Properties& properties);

}  // namespace helipad::formats::tiled
