#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/geometry/plane.hpp"
#include "server/geometry/shape2d.hpp"

namespace helipad {

struct Cell {
    std::int32_t x = 0, y = 0;
    friend auto operator<=>(const Cell&, const Cell&) = default;
};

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

// 0 is an empty cell, and n is `tiles[n - 1]`.
using TileIndex = std::uint16_t;

inline constexpr std::int32_t chunk_side = 32;
inline constexpr std::size_t max_query_cells = 4096;

// A square of cells, row by row. Chunk (x, y) starts at cell (x, y) * chunk_side.
using Chunk = std::array<TileIndex, std::size_t{chunk_side} * chunk_side>;

Cell chunk_of(Cell cell);

// A sparse grid of tiles on a plane.
struct TileLayer {
    std::string name;
    Plane plane;
    Vec2 tile_size{16, 16};
    Vec2 offset;       // pixels to the top-left corner of cell (0, 0)
    double depth = 1;  // metres: up from a floor, or half to each side of a wall
    std::vector<Tile> tiles;
    std::map<Cell, Chunk> chunks;  // only those with a filled cell

    void set(Cell cell, TileIndex tile);
    // Null for an empty cell.
    [[nodiscard]] const Tile* at(Cell cell) const;

    // The cells that a shape overlaps, filled or not, sorted. Nothing if its bounding rectangle spans more than
    // max_query_cells, or lies beyond the cells that can be numbered.
    [[nodiscard]] std::optional<std::vector<Cell>> cells_under(const Shape2D& shape) const;

    // The box that the cells from `first` to `last`, inclusive, fill in the world.
    struct Block {
        Shape shape;
        Pose pose;
    };
    [[nodiscard]] Block block(Cell first, Cell last) const;
    [[nodiscard]] Bounds chunk_bounds(Cell chunk) const;
};

}  // namespace helipad
