#include "core/movement/collision/tile_blocks.hpp"

#include <array>

#include "core/movement/collision/polygon_blocks.hpp"

namespace helipad::sim {
namespace {

struct CellFlags {
    bool solid = false;
    bool climbable = false;
    friend bool operator==(const CellFlags&, const CellFlags&) = default;
};

// Of the whole cell. A ladder leads through its one-way polygons.
CellFlags cell_flags_of(const TileLayer& layer, const Tile& tile) {
    if (!tile.solid || fills_cell(layer, tile)) return {tile.solid, tile.climbable};
    return {false, tile.climbable && std::ranges::any_of(tile.polygons, &TilePolygon::one_way)};
}

// In pixels.
double overhang_of(const TileLayer& layer, const Tile& tile) {
    double most = 0;
    for (const TilePolygon& polygon : tile.polygons)
        for (const Vec2 corner : polygon.corners)
            most = std::max({most, -corner.x, -corner.y, corner.x - layer.tile_size.x, corner.y - layer.tile_size.y});
    return most;
}

// Merges a chunk's cells into rectangles, and clears the flags of each cell that it covers.
class BlockMerger {
public:
    BlockMerger(const TileLayer& layer, const Chunk& cells) {
        std::ranges::transform(cells, flags_.begin(), [&](TileIndex index) {
            if (index == 0 || index > layer.tiles.size()) return CellFlags{};
            return cell_flags_of(layer, layer.tiles[index - 1U]);
        });
    }

    CellFlags& at(std::int32_t x, std::int32_t y) {
        return flags_.at(static_cast<std::size_t>(y) * chunk_side + static_cast<std::size_t>(x));
    }

    // Grows a rectangle to the right and then down, covers it, and returns its last cell.
    Cell cover_from(Cell first) {
        const CellFlags flags = at(first.x, first.y);
        Cell last = first;
        while (last.x + 1 < chunk_side && at(last.x + 1, last.y) == flags) ++last.x;
        const auto row_matches = [&](std::int32_t y) {
            for (std::int32_t x = first.x; x <= last.x; ++x)
                if (at(x, y) != flags) return false;
            return true;
        };
        while (last.y + 1 < chunk_side && row_matches(last.y + 1)) ++last.y;
        for (std::int32_t y = first.y; y <= last.y; ++y)
            for (std::int32_t x = first.x; x <= last.x; ++x) at(x, y) = {};
        return last;
    }

private:
    std::array<CellFlags, std::tuple_size_v<Chunk>> flags_;
};

}  // namespace

std::optional<Bounds> bounds_of_blocks(const TileLayer& layer, Cell chunk) {
    constexpr double line_thickness = 0.02;
    const auto found = layer.chunks.find(chunk);
    if (found == layer.chunks.end()) return std::nullopt;
    std::optional<double> overhang;
    TileIndex last = 0;
    for (const TileIndex index : found->second) {
        if (index == last || index == 0 || index > layer.tiles.size()) continue;
        last = index;
        const Tile& tile = layer.tiles[index - 1U];
        if (tile.solid || tile.climbable) overhang = std::max(overhang.value_or(0), overhang_of(layer, tile));
    }
    if (!overhang) return std::nullopt;
    // Along both of a turned plane's axes.
    return expanded(layer.chunk_bounds(chunk), 2 * *overhang / layer.plane.pixels_per_meter + line_thickness);
}

std::vector<TileBlock> blocks_of(const TileLayer& layer, Cell chunk, const Chunk& cells) {
    const auto in_layer = [&](Cell cell) { return Cell{chunk.x * chunk_side + cell.x, chunk.y * chunk_side + cell.y}; };
    BlockMerger merger(layer, cells);
    std::vector<TileBlock> blocks;
    for (std::int32_t y = 0; y < chunk_side; ++y) {
        for (std::int32_t x = 0; x < chunk_side; ++x) {
            const CellFlags flags = merger.at(x, y);
            if (flags == CellFlags{}) continue;
            const auto [shape, pose] = layer.box_of(in_layer({x, y}), in_layer(merger.cover_from({x, y})));
            blocks.push_back({shape, pose, flags.solid, flags.climbable, false, true});
        }
    }
    add_polygon_blocks(layer, chunk, cells, blocks);
    return blocks;
}

}  // namespace helipad::sim
