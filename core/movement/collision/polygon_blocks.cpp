#include "core/movement/collision/polygon_blocks.hpp"

#include <map>
#include <utility>

namespace helipad::sim {
namespace {

constexpr double same_pixel = 1e-4;

bool coincide(Vec2 a, Vec2 b) {
    return std::abs(a.x - b.x) < same_pixel && std::abs(a.y - b.y) < same_pixel;
}

// The polygon as an upright rectangle, if it is one.
std::optional<Rect> as_rectangle(const std::vector<Vec2>& corners) {
    if (corners.size() < 4) return std::nullopt;
    Rect rect{corners[0], corners[0]};
    for (const Vec2 corner : corners) {
        rect = {{std::min(rect.min.x, corner.x), std::min(rect.min.y, corner.y)},
                {std::max(rect.max.x, corner.x), std::max(rect.max.y, corner.y)}};
    }
    for (const Vec2 wanted : {rect.min, rect.max, Vec2{rect.min.x, rect.max.y}, Vec2{rect.max.x, rect.min.y}})
        if (std::ranges::none_of(corners, [&](Vec2 corner) { return coincide(corner, wanted); })) return std::nullopt;
    return rect;
}

// Its corners in order. A line gets a little thickness, on its lower side, and a point gives nothing.
std::vector<Vec2> outline_of(const TilePolygon& polygon, double pixels_per_meter) {
    constexpr double thickness = 0.01;
    std::vector<Vec2> corners = Shape2D::convex(polygon.corners).corners;
    if (corners.size() < 2) return {};
    if (corners.size() > 2) return corners;
    const Vec2 line = corners[1] - corners[0];
    const Vec2 down = Vec2{-line.y, line.x} * (thickness * pixels_per_meter / length(line));
    return Shape2D::convex({corners[0], corners[1], corners[0] + down, corners[1] + down}).corners;
}

// The outline drawn out through the layer's depth, about the top-left corner of its cell.
Shape prism_of(const TileLayer& layer, const std::vector<Vec2>& outline) {
    const Plane unturned{.kind = layer.plane.kind, .pixels_per_meter = layer.plane.pixels_per_meter};
    const Vec3 through = unturned.normal() * layer.depth;
    const Vec3 back = unturned.kind == PlaneKind::wall ? through / -2 : Vec3{};
    Mesh mesh;
    for (const Vec2 corner : outline) {
        mesh.vertices.push_back(unturned.to_world(corner) + back);
        mesh.vertices.push_back(mesh.vertices.back() + through);
    }
    const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t here = 0; here < count; here += 2) {
        const std::uint32_t next = (here + 2) % count;
        mesh.triangles.push_back({here, here + 1, next + 1});
        mesh.triangles.push_back({here, next + 1, next});
        if (here == 0 || next == 0) continue;
        mesh.triangles.push_back({0, here, next});
        mesh.triangles.push_back({1, next + 1, here + 1});
    }
    return convex_shape(std::move(mesh));
}

class PolygonBlockBuilder {
public:
    PolygonBlockBuilder(const TileLayer& layer, std::vector<TileBlock>& blocks) : layer_(layer), blocks_(blocks) {}

    // From left to right.
    void add(Cell cell, TileIndex index) {
        std::vector<RectRun> open = std::exchange(runs_, {});
        const Vec2 corner = layer_.rect_of(cell, cell).min;
        for (const PolygonPiece& piece : pieces_of(index)) {
            if (piece.rect) {
                extend(open, {{piece.rect->min + corner, piece.rect->max + corner}, piece.climbable, piece.one_way});
            } else {
                const Pose pose{layer_.plane.to_world(corner), yaw_rotation(layer_.plane.yaw)};
                blocks_.push_back({piece.prism, pose, true, piece.climbable, piece.one_way});
            }
        }
        close(open);
    }

    void end_row() { close(std::exchange(runs_, {})); }

private:
    struct PolygonPiece {
        std::optional<Rect> rect;
        Shape prism;
        bool climbable, one_way;
    };
    struct RectRun {
        Rect rect;
        bool climbable, one_way;
    };

    const std::vector<PolygonPiece>& pieces_of(TileIndex index) {
        const auto [entry, is_new] = pieces_.try_emplace(index);
        if (!is_new || index == 0 || index > layer_.tiles.size()) return entry->second;
        const Tile& tile = layer_.tiles[index - 1U];
        if (!tile.solid || fills_cell(layer_, tile)) return entry->second;
        for (const TilePolygon& polygon : tile.polygons) {
            const std::vector<Vec2> outline = outline_of(polygon, layer_.plane.pixels_per_meter);
            if (outline.empty()) continue;
            const std::optional<Rect> rect = as_rectangle(outline);
            entry->second.push_back({rect, rect ? Shape{} : prism_of(layer_, outline),
                                     tile.climbable && !polygon.one_way, polygon.one_way});
        }
        return entry->second;
    }

    void extend(std::vector<RectRun>& open, RectRun run) {
        const auto before = std::ranges::find_if(open, [&](const RectRun& other) {
            return other.climbable == run.climbable && other.one_way == run.one_way &&
                   coincide({other.rect.max.x, other.rect.min.y}, run.rect.min) &&
                   coincide(other.rect.max, {run.rect.min.x, run.rect.max.y});
        });
        if (before != open.end()) {
            run.rect.min = before->rect.min;
            open.erase(before);
        }
        runs_.push_back(run);
    }

    void close(const std::vector<RectRun>& runs) {
        for (const RectRun& run : runs) {
            const auto [shape, pose] = layer_.box_of(run.rect);
            blocks_.push_back({shape, pose, true, run.climbable, run.one_way});
        }
    }

    const TileLayer& layer_;
    std::vector<TileBlock>& blocks_;
    std::map<TileIndex, std::vector<PolygonPiece>> pieces_;
    std::vector<RectRun> runs_;  // those that reach the last cell
};

}  // namespace

bool fills_cell(const TileLayer& layer, const Tile& tile) {
    if (!tile.solid || tile.polygons.empty()) return tile.solid;
    if (tile.polygons.size() > 1 || tile.polygons.front().one_way) return false;
    const std::optional<Rect> rect = as_rectangle(tile.polygons.front().corners);
    return rect && coincide(rect->min, {}) && coincide(rect->max, layer.tile_size);
}

void add_polygon_blocks(const TileLayer& layer, Cell chunk, const Chunk& cells, std::vector<TileBlock>& blocks) {
    PolygonBlockBuilder builder(layer, blocks);
    std::int32_t slot = 0;
    for (const TileIndex index : cells) {
        builder.add({chunk.x * chunk_side + slot % chunk_side, chunk.y * chunk_side + slot / chunk_side}, index);
        if (++slot % chunk_side == 0) builder.end_row();
    }
}

}  // namespace helipad::sim
