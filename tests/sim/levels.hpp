#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/support/world_defs.hpp"

// Pieces of imported levels.
namespace helipad::scenes {

// A wall with cells of 1 m, 3 m deep, whose last row has its top at height 0 and whose first column starts at x = 0.
// '#' is solid, 'H' a ladder, '/' and '\' slopes, '_' a lower half, '=' one-way, 'P' a whole cell as a polygon,
// 'T' a cell of two triangles, 'V' the upper of those, and 'W' a lower half that reaches three cells to the right.
inline TileLayer side_view(const std::vector<std::string>& rows) {
    const auto shaped = [](std::vector<TilePolygon> polygons) {
        return Tile{.name = "shaped", .solid = true, .polygons = std::move(polygons)};
    };
    const auto band = [](double top, double bottom, double width = 16) {
        return std::vector<Vec2>{{0, top}, {width, top}, {width, bottom}, {0, bottom}};
    };
    const TilePolygon rising{{{0, 16}, {16, 0}, {16, 16}}};
    TileLayer layer{.name = "level", .plane = {.name = "side", .kind = PlaneKind::wall, .pixels_per_meter = 16}};
    layer.depth = 3;
    layer.tiles = {{.name = "wall", .solid = true},
                   {.name = "ladder", .climbable = true},
                   shaped({rising}),
                   shaped({{{{0, 0}, {0, 16}, {16, 16}}}}),
                   shaped({{band(8, 16)}}),
                   shaped({{band(0, 4), true}}),
                   shaped({{band(0, 16)}}),
                   shaped({rising, {{{0, 0}, {16, 0}, {0, 16}}}}),
                   shaped({{band(8, 16, 64)}}),
                   shaped({{{{0, 0}, {16, 0}, {0, 16}}}})};
    Cell cell{0, 1 - static_cast<std::int32_t>(rows.size())};
    for (const std::string& row : rows) {
        for (const char letter : row) {
            const std::size_t tile = std::string_view("#H/\\_=PTWV").find(letter);
            if (tile != std::string_view::npos) layer.set(cell, static_cast<TileIndex>(tile + 1));
            ++cell.x;
        }
        cell = {0, cell.y + 1};
    }
    return layer;
}

inline sim::WorldDef side_scroller(const TileLayer& layer, Vec3 spawn, std::vector<sim::EntityDef> entities = {}) {
    sim::WorldDef def = world_of(std::move(entities), spawn, {layer});
    def.character.plane = layer.plane;
    return def;
}

// A grid of `columns` by `rows` squares of two triangles each, whose corner (i, j) is at `place(i, j)`.
template <typename Place>
Mesh sheet(std::uint32_t columns, std::uint32_t rows, const Place& place) {
    Mesh mesh;
    for (std::uint32_t j = 0; j <= rows; ++j) {
        for (std::uint32_t i = 0; i <= columns; ++i) {
            mesh.vertices.push_back(place(static_cast<double>(i), static_cast<double>(j)));
            const std::uint32_t here = j * (columns + 1) + i;
            if (i == columns || j == rows) continue;
            mesh.triangles.push_back({here, here + columns + 1, here + 1});
            mesh.triangles.push_back({here + 1, here + columns + 1, here + columns + 2});
        }
    }
    return mesh;
}

inline sim::EntityDef surface(std::string name, Mesh mesh) {
    return {.name = std::move(name), .shape = mesh_shape(std::move(mesh))};
}

// A mesh from z = -4 to 4 that follows a line of x and y.
inline sim::EntityDef profile(const std::vector<Vec2>& line) {
    return surface("profile", sheet(static_cast<std::uint32_t>(line.size()) - 1, 8, [&](double i, double j) {
                       const Vec2 point = line[static_cast<std::size_t>(i)];
                       return Vec3{point.x, point.y, j - 4};
                   }));
}

// 44 m square about the origin, where its height is 0.
inline sim::EntityDef hills() {
    return surface("hills", sheet(22, 22, [](double i, double j) {
                       return Vec3{2 * i - 22, 0.9 * std::sin(i - 11) * std::cos(0.7 * (j - 11)), 2 * j - 22};
                   }));
}

// From where it is by `route` and back, in `seconds` each way.
inline sim::EntityDef tracked(sim::EntityDef def, Vec3 route, double seconds) {
    const Vec3 start = def.pose.position;
    def.kind = sim::EntityKind::platform;
    def.track = std::make_shared<const Track>(Track{{{0, start}, {seconds, start + route}, {2 * seconds, start}}});
    return def;
}

}  // namespace helipad::scenes
