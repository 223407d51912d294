#include "core/math/tile_layer.hpp"

namespace helipad {
namespace {

// Leaves room to step past the last cell, or to the end of its chunk.
constexpr double max_cell_coordinate = 2e9;

std::int32_t within_chunk(std::int32_t coordinate) {
    return (coordinate % chunk_side + chunk_side) % chunk_side;
}

std::size_t slot_of(Cell cell) {
    return static_cast<std::size_t>(within_chunk(cell.y)) * chunk_side + static_cast<std::size_t>(within_chunk(cell.x));
}

}  // namespace

Cell chunk_of(Cell cell) {
    return {(cell.x - within_chunk(cell.x)) / chunk_side, (cell.y - within_chunk(cell.y)) / chunk_side};
}

void TileLayer::set(Cell cell, TileIndex tile) {
    if (tile != 0) {
        chunks[chunk_of(cell)][slot_of(cell)] = tile;
        return;
    }
    const auto found = chunks.find(chunk_of(cell));
    if (found == chunks.end()) return;
    found->second[slot_of(cell)] = 0;
    if (found->second == Chunk{}) chunks.erase(found->first);
}

const Tile* TileLayer::at(Cell cell) const {
    const auto found = chunks.find(chunk_of(cell));
    if (found == chunks.end()) return nullptr;
    const TileIndex tile = found->second[slot_of(cell)];
    return tile == 0 ? nullptr : &tiles[tile - 1];
}

std::optional<std::vector<Cell>> TileLayer::cells_under(const Shape2D& shape) const {
    const Rect rect = bounds_of(shape);
    const Vec2 first{std::floor((rect.min.x - offset.x) / tile_size.x),
                     std::floor((rect.min.y - offset.y) / tile_size.y)};
    const Vec2 end{std::ceil((rect.max.x - offset.x) / tile_size.x), std::ceil((rect.max.y - offset.y) / tile_size.y)};
    const auto numbered = [](Vec2 cell) {
        return std::abs(cell.x) < max_cell_coordinate && std::abs(cell.y) < max_cell_coordinate;
    };
    if (!numbered(first) || !numbered(end)) return std::nullopt;
    if (std::max(end.x - first.x, 1.0) * std::max(end.y - first.y, 1.0) > max_query_cells) return std::nullopt;

    std::vector<Cell> cells;
    for (auto x = static_cast<std::int32_t>(first.x); x < end.x; ++x) {
        // A convex shape covers one unbroken run of each column, so only its ends need finding.
        const auto misses = [&](std::int32_t y) { return !overlaps(shape, rect_of({x, y}, {x, y})); };
        auto top = static_cast<std::int32_t>(first.y);
        auto bottom = static_cast<std::int32_t>(end.y) - 1;
        while (top <= bottom && misses(top)) ++top;
        while (bottom > top && misses(bottom)) --bottom;
        for (std::int32_t y = top; y <= bottom; ++y) cells.push_back({x, y});
    }
    return cells;
}

Rect TileLayer::rect_of(Cell first, Cell last) const {
    return {offset + Vec2{first.x * tile_size.x, first.y * tile_size.y},
            offset + Vec2{(last.x + 1.0) * tile_size.x, (last.y + 1.0) * tile_size.y}};
}

TileLayer::Box TileLayer::box_of(Cell first, Cell last) const {
    return box_of(rect_of(first, last));
}

TileLayer::Box TileLayer::box_of(const Rect& rect) const {
    const Vec2 size = (rect.max - rect.min) * (1 / plane.pixels_per_meter);
    const Vec3 centre = plane.to_world((rect.min + rect.max) * 0.5);
    const Quat rotation = yaw_rotation(plane.yaw);
    if (plane.kind == PlaneKind::wall) return {{.size = {size.x, size.y, depth}}, {centre, rotation}};
    return {{.size = {size.x, depth, size.y}}, {centre + up_axis * (depth / 2), rotation}};
}

Bounds TileLayer::chunk_bounds(Cell chunk) const {
    const Cell first{chunk.x * chunk_side, chunk.y * chunk_side};
    const Box whole = box_of(first, {first.x + (chunk_side - 1), first.y + (chunk_side - 1)});
    return bounds_of(whole.shape, whole.pose);
}

}  // namespace helipad
