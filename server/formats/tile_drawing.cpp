#include "server/formats/tile_drawing.hpp"

#include <array>
#include <string>

#include "server/formats/extent.hpp"

namespace helipad::formats {
namespace {

constexpr std::size_t most_tile_shapes = 16'000;  // of all layers together

// In the order of drawing.
enum class Look : std::uint8_t { empty, scenery, solid, ladder, one_way };
constexpr std::array<std::string_view, 5> look_styles{"", "scenery", "tile", "ladder", "one-way"};

struct Strokes {
    std::array<std::string, look_styles.size()> fills;
    std::string top_edges;

    std::string& operator[](Look look) { return fills.at(static_cast<std::size_t>(look)); }
};

Look look_of(const Tile& tile) {
    if (tile.climbable) return Look::ladder;
    return tile.solid ? Look::solid : Look::scenery;
}

// Cells of one look side by side, or blocks of them.
struct Run {
    Cell first, last;
    Look look = Look::empty;
};

// The commonest look in each block of `side` cells; on a tie, the later. One cell with polygons is drawn by them.
std::array<Look, std::tuple_size_v<Chunk>> looks_in(const TileLayer& layer, const Chunk& cells, std::int32_t side) {
    std::array<std::array<int, look_styles.size()>, std::tuple_size_v<Chunk>> votes{};
    for (std::int32_t slot = 0; slot < chunk_side * chunk_side; ++slot) {
        const TileIndex index = cells[static_cast<std::size_t>(slot)];
        if (index == 0) continue;
        const Tile& tile = layer.tiles[index - 1U];
        if (side == 1 && !tile.polygons.empty() && !tile.climbable) continue;
        ++votes[slot / chunk_side / side * chunk_side + slot % chunk_side / side]
               [static_cast<std::size_t>(look_of(tile))];
    }
    std::array<Look, std::tuple_size_v<Chunk>> looks{};
    std::ranges::transform(votes, looks.begin(), [](const auto& counts) {
        const auto most = std::max_element(counts.rbegin(), counts.rend());
        return *most == 0 ? Look::empty : static_cast<Look>(counts.rend() - most - 1);
    });
    return looks;
}

// Each row's runs are joined to the same ones in the row above.
void add_runs(const TileLayer& layer, Cell chunk, const Chunk& cells, std::int32_t side, std::vector<Run>& runs) {
    const auto looks = looks_in(layer, cells, side);
    const std::int32_t blocks = chunk_side / side;
    std::array<std::optional<std::size_t>, chunk_side> starting_at{};
    for (std::int32_t y = 0; y < blocks; ++y) {
        for (std::int32_t x = 0, end = 0; x < blocks; x = end) {
            const Look look = looks[y * chunk_side + x];
            while (end < blocks && looks[y * chunk_side + end] == look) ++end;
            if (look == Look::empty) continue;
            const Cell first{chunk.x * chunk_side + x * side, chunk.y * chunk_side + y * side};
            const Cell last{first.x + (end - x) * side - 1, first.y + side - 1};
            Run* const above = starting_at[x] ? &runs[*starting_at[x]] : nullptr;
            if (above != nullptr && above->look == look && above->last == Cell{last.x, first.y - 1}) {
                above->last = last;
            } else {
                starting_at[x] = runs.size();
                runs.push_back({first, last, look});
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
    LayerPainter(const TileLayer& layer, const Plane& view, const Svg& svg, Strokes& strokes)
        : layer_(layer), view_(view), svg_(svg), strokes_(strokes) {}

    void paint(std::size_t most_shapes) {
        const bool face_on = std::abs(dot(layer_.plane.normal(), view_.normal())) > 0.1;
        for (std::int32_t side = face_on && polygon_count(layer_) < most_shapes ? 1 : 2;; side *= 2) {
            std::vector<Run> runs;
            for (const auto& [chunk, cells] : layer_.chunks) {
                add_runs(layer_, chunk, cells, side, runs);
                if (runs.size() > most_shapes && side < chunk_side) break;
            }
            if (runs.size() > most_shapes && side < chunk_side) continue;
            for (const Run& run : runs) {
                const auto [shape, pose] = layer_.block(run.first, run.last);
                svg_.trace(strokes_[run.look], outline_on(view_, shape, pose));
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
            svg_.trace(strokes_[polygon.one_way ? Look::one_way : Look::solid], outline);
            if (polygon.one_way) trace_top(svg_, strokes_.top_edges, outline);
        }
    }

    const TileLayer& layer_;
    const Plane& view_;
    const Svg& svg_;
    Strokes& strokes_;
};

}  // namespace

void trace_top(const Svg& svg, std::string& path, const Shape2D& outline) {
    for (std::size_t i = 0; i < outline.corners.size(); ++i) {
        const std::array edge{outline.corners[i], outline.corners[(i + 1) % outline.corners.size()]};
        if (edge[1].x > edge[0].x + svg.pixel() / 10) svg.trace(path, edge, false);
    }
}

void draw_tiles(std::span<const TileLayer> layers, const Plane& view, Svg& svg) {
    std::size_t chunks = 0;
    for (const TileLayer& layer : layers) chunks += layer.chunks.size();
    Strokes strokes;
    for (const TileLayer& layer : layers)
        if (!layer.chunks.empty())
            LayerPainter(layer, view, svg, strokes).paint(most_tile_shapes * layer.chunks.size() / chunks);
    for (std::size_t look = 0; look < look_styles.size(); ++look)
        svg.path(look_styles.at(look), strokes.fills.at(look));
    svg.path("top-edge", strokes.top_edges);
}

}  // namespace helipad::formats
