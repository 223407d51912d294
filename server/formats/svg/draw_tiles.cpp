#include "server/formats/svg/draw_tiles.hpp"

#include <array>
#include <string>

#include "server/formats/world_file/world_bounds.hpp"

namespace helipad::formats {
namespace {

constexpr std::size_t max_tile_shapes = 16'000;  // of all layers together

// In the order of drawing.
enum class TileStyle : std::uint8_t { empty, scenery, solid, ladder, one_way };
constexpr std::array<std::string_view, 5> tile_style_classes{"", "scenery", "tile", "ladder", "one-way"};

struct TilePaths {
    std::array<std::string, tile_style_classes.size()> fills;
    std::string top_edges;

    std::string& operator[](TileStyle style) { return fills.at(static_cast<std::size_t>(style)); }
};

TileStyle style_of(const Tile& tile) {
    if (tile.climbable) return TileStyle::ladder;
    return tile.solid ? TileStyle::solid : TileStyle::scenery;
}

// A rectangle of cells, or of blocks of cells, that have the same style.
struct TileRun {
    Cell first, last;
    TileStyle style = TileStyle::empty;
};

// The most common style in each block of `side` cells; the later style wins a tie. A single cell with polygons is left
// out here, since its polygons are drawn.
std::array<TileStyle, std::tuple_size_v<Chunk>> block_styles(const TileLayer& layer, const Chunk& cells,
                                                             std::int32_t side) {
    std::array<std::array<int, tile_style_classes.size()>, std::tuple_size_v<Chunk>> votes{};
    for (std::int32_t slot = 0; slot < chunk_side * chunk_side; ++slot) {
        const TileIndex index = cells[static_cast<std::size_t>(slot)];
        if (index == 0) continue;
        const Tile& tile = layer.tiles[index - 1U];
        if (side == 1 && !tile.polygons.empty() && !tile.climbable) continue;
        ++votes[slot / chunk_side / side * chunk_side + slot % chunk_side / side]
               [static_cast<std::size_t>(style_of(tile))];
    }
    std::array<TileStyle, std::tuple_size_v<Chunk>> styles{};
    std::ranges::transform(votes, styles.begin(), [](const auto& counts) {
        const auto most = std::max_element(counts.rbegin(), counts.rend());
        return *most == 0 ? TileStyle::empty : static_cast<TileStyle>(counts.rend() - most - 1);
    });
    return styles;
}

// Each row's runs are joined to the same ones in the row above.
void add_runs(const TileLayer& layer, Cell chunk, const Chunk& cells, std::int32_t side, std::vector<TileRun>& runs) {
    const auto styles = block_styles(layer, cells, side);
    const std::int32_t blocks = chunk_side / side;
    std::array<std::optional<std::size_t>, chunk_side> starting_at{};
    for (std::int32_t y = 0; y < blocks; ++y) {
        for (std::int32_t x = 0, end = 0; x < blocks; x = end) {
            const TileStyle style = styles[y * chunk_side + x];
            while (end < blocks && styles[y * chunk_side + end] == style) ++end;
            if (style == TileStyle::empty) continue;
            const Cell first{chunk.x * chunk_side + x * side, chunk.y * chunk_side + y * side};
            const Cell last{first.x + (end - x) * side - 1, first.y + side - 1};
            TileRun* const above = starting_at[x] ? &runs[*starting_at[x]] : nullptr;
            if (above != nullptr && above->style == style && above->last == Cell{last.x, first.y - 1}) {
                above->last = last;
            } else {
                starting_at[x] = runs.size();
                runs.push_back({first, last, style});
            }
        }
    }
}

std::size_t polygon_count(const TileLayer& layer) {
    std::size_t count = 0;
    for (const auto& [chunk, cells] : layer.chunks)
        for_each_tile(layer, chunk, cells, [&](Cell, const Tile& tile) { count += tile.polygons.size(); });
    return count;
}

class LayerPainter {
public:
    LayerPainter(const TileLayer& layer, const Plane& view, const SvgWriter& svg, TilePaths& paths)
        : layer_(layer), view_(view), svg_(svg), paths_(paths) {}

    void paint(std::size_t max_shapes) {
        const bool face_on = std::abs(dot(layer_.plane.normal(), view_.normal())) > 0.1;
        for (std::int32_t side = face_on && polygon_count(layer_) < max_shapes ? 1 : 2;; side *= 2) {
            std::vector<TileRun> runs;
            for (const auto& [chunk, cells] : layer_.chunks) {
                add_runs(layer_, chunk, cells, side, runs);
                if (runs.size() > max_shapes && side < chunk_side) break;
            }
            if (runs.size() > max_shapes && side < chunk_side) continue;
            for (const TileRun& run : runs) {
                const auto [shape, pose] = layer_.box_of(run.first, run.last);
                svg_.append_outline(paths_[run.style], project_onto(view_, shape, pose));
            }
            if (side > 1) return;
            for (const auto& [chunk, cells] : layer_.chunks)
                for_each_tile(layer_, chunk, cells, [&](Cell cell, const Tile& tile) { paint_polygons(cell, tile); });
            return;
        }
    }

private:
    void paint_polygons(Cell cell, const Tile& tile) {
        const Vec2 origin = layer_.rect_of(cell, cell).min;
        for (const TilePolygon& polygon : tile.polygons) {
            std::vector<Vec2> corners;
            corners.reserve(polygon.corners.size());
            for (const Vec2 corner : polygon.corners)
                corners.push_back(view_.to_pixels(layer_.plane.to_world(origin + corner)));
            const Shape2D outline = Shape2D::convex(std::move(corners));
            svg_.append_outline(paths_[polygon.one_way ? TileStyle::one_way : TileStyle::solid], outline);
            if (polygon.one_way) append_top_edges(svg_, paths_.top_edges, outline);
        }
    }

    const TileLayer& layer_;
    const Plane& view_;
    const SvgWriter& svg_;
    TilePaths& paths_;
};

}  // namespace

void append_top_edges(const SvgWriter& svg, std::string& path, const Shape2D& outline) {
    for (std::size_t i = 0; i < outline.corners.size(); ++i) {
        const std::array edge{outline.corners[i], outline.corners[(i + 1) % outline.corners.size()]};
        if (edge[1].x > edge[0].x + svg.metres_per_pixel() / 10) svg.append_outline(path, edge, false);
    }
}

void draw_tiles(std::span<const TileLayer> layers, const Plane& view, SvgWriter& svg) {
    std::size_t chunks = 0;
    for (const TileLayer& layer : layers) chunks += layer.chunks.size();
    TilePaths paths;
    for (const TileLayer& layer : layers)
        if (!layer.chunks.empty())
            LayerPainter(layer, view, svg, paths).paint(max_tile_shapes * layer.chunks.size() / chunks);
    for (std::size_t style = 0; style < tile_style_classes.size(); ++style)
        svg.add_path(tile_style_classes.at(style), paths.fills.at(style));
    svg.add_path("top-edge", paths.top_edges);
}

}  // namespace helipad::formats
