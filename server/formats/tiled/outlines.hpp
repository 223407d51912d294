#pragma once

#include <string>
#include <vector>

#include "server/formats/tiled/model.hpp"
#include "server/formats/tiled/properties.hpp"

// The areas that objects and tiles cover, as convex polygons.
namespace helipad::formats::tiled {

// From an object's own pixels to those of its layer or tile.
Vec2 placed_by(const Object& object, Vec2 point);

// Empty for a point, and for a polygon that crosses itself. An open polyline is a wall `thickness` wide.
std::vector<TilePolygon> object_outline(const Object& object, double thickness, Budget& budget);

// How a tile is drawn: at `size`, before a diagonal flip swaps its sides, with its bottom left at `corner`.
struct TileFrame {
    PlacedTile tile;
    Vec2 corner, size;

    // From the pixels of the tile's image.
    [[nodiscard]] Vec2 place(Vec2 point) const;
    [[nodiscard]] TilePolygon whole_image() const;
};

// A tile's collision shapes, in place. One that cannot be used is added to `skipped`.
std::vector<TilePolygon> tile_outline(const TileFrame& frame, Budget& budget, std::vector<Skipped>& skipped);

// Why object_outline gave nothing for a polygon.
std::string unusable_polygon();

bool has_collision_shapes(const TileInfo& tile);

// What a tile says of itself, with `properties` losing it.
Traits take_tile_traits(const TileInfo& tile, Properties& properties);

}  // namespace helipad::formats::tiled
