#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/math/chunk_map.hpp"
#include "core/math/plane.hpp"
#include "core/math/shape2d.hpp"

namespace helipad {

// Convex, in pixels from the cell's top-left corner. It may reach beyond the cell.
struct TilePolygon {
    std::vector<Vec2> corners;
    bool one_way = false;  // only what comes down onto it is stopped
};

// Several may share a name, such as the flips of one slope.
struct Tile {
    std::string name;
    bool solid = false;
    bool climbable = false;
    std::string data;                   // the game's own, as JSON; empty for none
    std::vector<TilePolygon> polygons;  // what is solid of a solid tile; with none, the whole cell
};

inline constexpr std::size_t max_query_cells = 4096;

Cell chunk_of(Cell cell);

// A sparse grid of tiles on a plane.
struct TileLayer {
    std::string name;
    Plane plane;
    Vec2 tile_size{16, 16};
    Vec2 offset;       // pixels to the top-left corner of cell (0, 0)
    double depth = 1;  // metres: up from a floor, or half to each side of a wall
    std::vector<Tile> tiles;
    ChunkMap chunks;  // only those with a filled cell

    void set(Cell cell, TileIndex tile);
    // Null for an empty cell.
    [[nodiscard]] const Tile* at(Cell cell) const;

    // The cells that a shape overlaps, filled or not, sorted. Nothing if its bounding rectangle spans more than
    // max_query_cells, or lies beyond the cells that can be numbered.
    [[nodiscard]] std::optional<std::vector<Cell>> cells_under(const Shape2D& shape) const;

    // The box that the cells from `first` to `last`, inclusive, fill in the world.
    struct Box {
        Shape shape;
        Pose pose;
    };
    [[nodiscard]] Box box_of(Cell first, Cell last) const;
    // `rect` is in the plane's pixels.
    [[nodiscard]] Box box_of(const Rect& rect) const;
    [[nodiscard]] Rect rect_of(Cell first, Cell last) const;
    // Of its cells. Polygons may reach beyond them.
    [[nodiscard]] Bounds chunk_bounds(Cell chunk) const;
};

}  // namespace helipad
