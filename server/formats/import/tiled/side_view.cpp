#include "server/formats/import/tiled/side_view.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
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
        if (has(x, y)) cells_[index(x, y)] = std::max(cells_[index(x, y)], fill);
    }
    [[nodiscard]] bool is_solid(int x, int y) const { return has(x, y) && cells_[index(x, y)] == Fill::solid; }
    // 1 for a cell of the map that is not solid, and otherwise 0.
    [[nodiscard]] int open_cells(int x, int y) const { return has(x, y) && !is_solid(x, y) ? 1 : 0; }
    [[nodiscard]] std::ptrdiff_t count(Fill fill) const { return std::ranges::count(cells_, fill); }

    const int width, height;

private:
    [[nodiscard]] bool has(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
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

// For each of a layer's tiles, with the world file's keys.
std::vector<LayerKeys> tile_flags(const ImportRequest& request, const LevelLayer& item) {
    const LayerKeys layer = layer_keys_of(request.layers, item.layer.name, item.source);
    std::vector<LayerKeys> all;
    for (const Tile& tile : item.layer.tiles) {
        const LayerKeys own = layer_keys_of(request.tiles, tile.name, {.place = item.layer.name + "/" + tile.name});
        const bool one_way = std::ranges::any_of(tile.polygons, &TilePolygon::one_way);
        all.push_back({own.solid.value_or(layer.solid.value_or(tile.solid)),
                       own.climbable.value_or(layer.climbable.value_or(tile.climbable)),
                       own.one_way.value_or(layer.one_way.value_or(one_way)), layer.skip});
    }
    return all;
}

// Calls `visit` with each range of cells and what fills it. A finite map's empty cells count for its extent.
template <typename Visit>
void for_each_fill(const TiledMap& map, const ImportRequest& request, const ImportedLevel& level,
                   const std::vector<ClassifiedObject>& objects, const Visit& visit) {
    if (map.size.x > 0 && map.size.y > 0) visit(CellRange{{}, {map.size.x - 1, map.size.y - 1}}, Fill::empty);
    for (const LevelLayer& item : level.layers) {
        const std::vector<LayerKeys> tiles = tile_flags(request, item);
        for (const auto& [chunk, cells] : item.layer.chunks)
            for_each_tile(item.layer, chunk, cells, [&](Cell cell, const Tile& tile) {
                const LayerKeys& flags = tiles[static_cast<std::size_t>(&tile - item.layer.tiles.data())];
                if (flags.skip != true) visit(CellRange{cell, cell}, flags.solid == true ? Fill::solid : Fill::drawn);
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

// How many times as long the level edges of the solids are as the upright ones, leaving out `margin` cells all round.
double flatness_of(const FillGrid& grid, int margin) {
    double level = 1;
    double upright = 1;
    for (int y = margin; y + margin < grid.height; ++y) {
        for (int x = margin; x + margin < grid.width; ++x) {
            if (!grid.is_solid(x, y)) continue;
            level += grid.open_cells(x, y - 1) + grid.open_cells(x, y + 1);
            upright += grid.open_cells(x - 1, y) + grid.open_cells(x + 1, y);
        }
    }
    return level / upright;
}

// A ledge is thin, at least two cells wide, and has room above and below.
int count_ledges(const FillGrid& grid) {
    int ledges = 0;
    for (int y = 1; y + 1 < grid.height; ++y) {
        int run = 0;
        for (int x = 1; x + 1 < grid.width; ++x) {
            const bool is_thin = grid.open_cells(x, y + 1) + grid.open_cells(x, y + 2) > 0;
            run = grid.is_solid(x, y) && !grid.is_solid(x, y - 1) && is_thin ? run + 1 : 0;
            if (run == 2) ++ledges;
        }
    }
    return ledges;
}

// Among the rows that have solids.
struct Columns {
    int last_row = 0;
    double grounded = 0;  // the share that has a solid near the bottom
    double roofed = 0;    // the share that has one near the top, over a gap
};

Columns columns_of(const FillGrid& grid) {
    struct Column {
        int first = std::numeric_limits<int>::max(), last = -1, solids = 0;
    };
    std::vector<Column> columns(static_cast<std::size_t>(grid.width));
    for (int y = 0; y < grid.height; ++y) {
        for (int x = 0; x < grid.width; ++x) {
            Column& column = columns[static_cast<std::size_t>(x)];
            if (grid.is_solid(x, y)) column = {std::min(column.first, y), y, column.solids + 1};
        }
    }
    const int first = std::ranges::min(columns, {}, &Column::first).first;
    const int last = std::ranges::max(columns, {}, &Column::last).last;
    const int rows = std::max(1, (last - first + 1) / 5);
    const auto share = [&](const auto& counts) {
        return static_cast<double>(std::ranges::count_if(columns, counts)) / grid.width;
    };
    return {last, share([&](const Column& column) { return column.last > last - rows; }),
            share([&](const Column& column) {
                return column.first < first + 2 * rows && column.solids <= column.last - column.first;
            })};
}

bool has_ladder_or_one_way(const ImportRequest& request, const ImportedLevel& level,
                           const std::vector<ClassifiedObject>& objects) {
    for (const LevelLayer& item : level.layers)
        for (const LayerKeys& flags : tile_flags(request, item))
            if (flags.skip != true && (flags.climbable == true || flags.one_way == true)) return true;
    return std::ranges::any_of(objects, [](const ClassifiedObject& classified) {
        return classified.flags.climbable == true || classified.flags.one_way == true;
    });
}

}  // namespace

ViewGuess guess_view(const TiledMap& map, const ImportRequest& request, const ImportedLevel& level,
                     const std::vector<ClassifiedObject>& objects) {
    if (has_ladder_or_one_way(request, level, objects))
        return {PlaneKind::wall, "it has a ladder or something one-way"};
    const std::optional<FillGrid> grid = grid_of(map, request, level, objects);
    if (!grid || grid->count(Fill::solid) == 0)
        return {PlaneKind::floor,
                "nothing is solid, as a layer would be with the property solid or the key [import.layer.NAME] solid = "
                "true"};

    const Columns columns = columns_of(*grid);
    // A top-down map draws its floor, though a side view may draw its sky too.
    const bool is_covered = grid->count(Fill::drawn) > 2 * grid->count(Fill::empty);
    const bool is_low = grid->height >= 4 && columns.last_row + 1 >= (is_covered ? 0.8 : 0.55) * grid->height;
    if (is_low && columns.grounded >= 0.55 && columns.roofed < 0.5 && (!is_covered || flatness_of(*grid, 0) >= 1.5))
        return {PlaneKind::wall, "it has ground along the bottom, and is open at the top"};
    const bool is_room = is_covered && columns.roofed >= 0.8 && count_ledges(*grid) < 6;
    if (!is_room && count_ledges(*grid) >= (is_covered ? 3 : 2) && flatness_of(*grid, 1) >= (is_covered ? 2.2 : 1.6))
        return {PlaneKind::wall, "its solids are mostly level ledges"};
    return {PlaneKind::floor, "its solids are neither ground under an open sky nor ledges"};
}

}  // namespace helipad::formats::tiled
