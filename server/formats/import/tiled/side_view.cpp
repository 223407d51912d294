#include "server/formats/import/tiled/side_view.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "server/formats/import/tiled/collision_polygons.hpp"
#include "server/formats/import/tiled/limits.hpp"

namespace helipad::formats::tiled {
namespace {

enum class Fill : std::uint8_t { empty, drawn, solid };

// All layers in one, with solid objects as the cells of their bounds.
class FillGrid {
public:
    FillGrid(Cell first, Cell last)
        : width(last.x - first.x + 1),
          height(last.y - first.y + 1),
          first_(first),
          cells_(static_cast<std::size_t>(width) * static_cast<std::size_t>(height)) {}

    void add(Cell cell, Fill fill) {
        const int x = cell.x - first_.x;
        const int y = cell.y - first_.y;
        if (x >= 0 && y >= 0 && x < width && y < height) cells_[index(x, y)] = std::max(cells_[index(x, y)], fill);
    }
    [[nodiscard]] bool is_solid(int x, int y) const {
        return x >= 0 && y >= 0 && x < width && y < height && cells_[index(x, y)] == Fill::solid;
    }
    [[nodiscard]] std::ptrdiff_t count(Fill fill) const { return std::ranges::count(cells_, fill); }

    // The share of columns that have a solid in these rows.
    [[nodiscard]] double solid_share(int from_row, int rows) const {
        int columns = 0;
        for (int x = 0; x < width; ++x) {
            bool found = false;
            for (int y = from_row; y < from_row + rows; ++y) found = found || is_solid(x, y);
            columns += found ? 1 : 0;
        }
        return static_cast<double>(columns) / width;
    }

    const int width, height;

private:
    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
    }

    Cell first_;
    std::vector<Fill> cells_;
};

struct CellRange {
    Cell first, last;
};

std::optional<CellRange> cells_of(const ClassifiedObject& classified, Vec2 tile) {
    const TiledObject& object = *classified.object;
    std::vector<Vec2> corners = object.points;
    const Vec2 size{object.size.x, object.tile ? -object.size.y : object.size.y};
    if (corners.empty()) corners = {{}, {size.x, 0}, size, {0, size.y}};
    for (Vec2& corner : corners) corner = object_to_parent(object, corner) + classified.offset;
    const auto [left, right] = std::ranges::minmax(corners, {}, &Vec2::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &Vec2::y);
    const Vec2 min{std::round(left.x / tile.x), std::round(top.y / tile.y)};
    const Vec2 max{std::round(right.x / tile.x), std::round(bottom.y / tile.y)};
    if (!(length(min) + length(max) < 1e6)) return std::nullopt;
    const Cell first{static_cast<int>(min.x), static_cast<int>(min.y)};
    return CellRange{first,
                     {std::max(first.x, static_cast<int>(max.x) - 1), std::max(first.y, static_cast<int>(max.y) - 1)}};
}

// Calls `visit` with each range of cells and what fills it. A finite map's empty cells count for its extent.
template <typename Visit>
void for_each_fill(const TiledMap& map, const ImportRequest& request, const ImportedLevel& level,
                   const std::vector<ClassifiedObject>& objects, const Visit& visit) {
    if (map.size.x > 0 && map.size.y > 0) visit(CellRange{{}, {map.size.x - 1, map.size.y - 1}}, Fill::empty);
    for (const LevelLayer& item : level.layers) {
        const LayerKeys keys = layer_keys_of(request, item.layer.name, item.source);
        if (keys.skip == true) continue;
        for (const auto& [chunk, cells] : item.layer.chunks)
            for_each_tile(item.layer, chunk, cells, [&](Cell cell, const Tile& tile) {
                visit(CellRange{cell, cell}, keys.solid.value_or(tile.solid) ? Fill::solid : Fill::drawn);
            });
    }
    for (const ClassifiedObject& classified : objects) {
        if (classified.role != ObjectRole::entity || classified.kind != sim::EntityKind::solid) continue;
        if (const auto range = cells_of(classified, map.tile_size)) visit(*range, Fill::solid);
    }
}

// Nothing if the map is empty, or too large.
std::optional<FillGrid> grid_of(const TiledMap& map, const ImportRequest& request, const ImportedLevel& level,
                                const std::vector<ClassifiedObject>& objects) {
    const auto area = [](CellRange range) {
        return (1.0 + range.last.x - range.first.x) * (1.0 + range.last.y - range.first.y);
    };
    std::optional<CellRange> all;
    double visits = 0;
    for_each_fill(map, request, level, objects, [&](CellRange range, Fill /*fill*/) {
        const CellRange old = all.value_or(range);
        all = {{std::min(old.first.x, range.first.x), std::min(old.first.y, range.first.y)},
               {std::max(old.last.x, range.last.x), std::max(old.last.y, range.last.y)}};
        visits += area(range);
    });
    if (!all || area(*all) > max_map_cells || visits > 4.0 * max_map_cells) return std::nullopt;
    FillGrid grid(all->first, all->last);
    for_each_fill(map, request, level, objects, [&](CellRange range, Fill fill) {
        for (int y = range.first.y; y <= range.last.y; ++y)
            for (int x = range.first.x; x <= range.last.x; ++x) grid.add({x, y}, fill);
    });
    return grid;
}

// Of the solids inside the map's border.
struct Outline {
    int level_edges = 0, upright_edges = 0;
    int ledges = 0;  // thin, at least two cells wide, and with room above and below
};

Outline outline_of(const FillGrid& grid) {
    Outline outline;
    for (int y = 1; y + 1 < grid.height; ++y) {
        int run = 0;
        for (int x = 1; x + 1 < grid.width; ++x) {
            const auto is_open = [&](int right, int down) { return !grid.is_solid(x + right, y + down); };
            const bool is_thin = is_open(0, 1) || (y + 2 < grid.height && is_open(0, 2));
            run = !is_open(0, 0) && is_open(0, -1) && is_thin ? run + 1 : 0;
            outline.ledges += run == 2 ? 1 : 0;
            if (is_open(0, 0)) continue;
            for (const int side : {-1, 1}) {
                outline.level_edges += is_open(0, side) ? 1 : 0;
                outline.upright_edges += is_open(side, 0) ? 1 : 0;
            }
        }
    }
    return outline;
}

bool has_ladder_or_one_way(const ImportedLevel& level, const std::vector<ClassifiedObject>& objects) {
    for (const LevelLayer& item : level.layers)
        for (const Tile& tile : item.layer.tiles)
            if (tile.climbable || std::ranges::any_of(tile.polygons, &TilePolygon::one_way)) return true;
    return std::ranges::any_of(objects, [](const ClassifiedObject& classified) {
        return classified.flags.climbable == true || classified.flags.one_way == true;
    });
}

}  // namespace

ViewGuess guess_view(const TiledMap& map, const ImportRequest& request, const ImportedLevel& level,
                     const std::vector<ClassifiedObject>& objects) {
    if (has_ladder_or_one_way(level, objects)) return {PlaneKind::wall, "it has a ladder or something one-way"};
    const std::optional<FillGrid> grid = grid_of(map, request, level, objects);
    if (!grid || grid->count(Fill::solid) == 0) return {PlaneKind::floor, "no solid tiles show which way is down"};

    const int rows = std::max(1, grid->height / 5);
    const double top = grid->solid_share(0, rows);
    const double bottom = grid->solid_share(grid->height - rows, rows);
    const Outline outline = outline_of(*grid);
    // A top-down map draws its floor, though a side view may draw its sky too.
    const bool is_covered = grid->count(Fill::drawn) > 2 * grid->count(Fill::empty);
    const double flatness = (outline.level_edges + 1.0) / (outline.upright_edges + 1.0);
    if (grid->height >= 4 && bottom >= 0.6 && top <= 0.35 && (!is_covered || flatness >= 1))
        return {PlaneKind::wall, "it has ground along the bottom, and is open at the top"};
    if (outline.ledges >= (is_covered ? 3 : 2) && flatness >= (is_covered ? 2.2 : 1.6) && bottom >= top - 0.2)
        return {PlaneKind::wall, "its solids are mostly level ledges"};
    return {PlaneKind::floor, "its solids are neither ground under an open sky nor ledges"};
}

}  // namespace helipad::formats::tiled
