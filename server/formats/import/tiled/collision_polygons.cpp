#include "server/formats/import/tiled/collision_polygons.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/level/extrusion.hpp"

namespace helipad::formats::tiled {
namespace {

std::vector<Vec2> rectangle_corners(Vec2 size) {
    return {{0, 0}, {size.x, 0}, size, {0, size.y}};
}

// Four quarter circles, which meet in pairs.
std::vector<Vec2> capsule_corners(Vec2 size) {
    const double radius = std::min(size.x, size.y) / 2;
    const Vec2 centres[] = {
        {size.x - radius, size.y - radius}, {radius, size.y - radius}, {radius, radius}, {size.x - radius, radius}};
    std::vector<Vec2> corners;
    for (int quarter = 0; quarter < 4; ++quarter) {
        for (int step = 0; step <= 4; ++step) {
            const double angle = (quarter * 4 + step) * std::numbers::pi / 8;
            const Vec2 corner = centres[quarter] + Vec2{std::cos(angle), std::sin(angle)} * radius;
            const auto repeats = [&](Vec2 other) { return length(corner - other) < 1e-9 * radius; };
            if (std::ranges::none_of(corners, repeats)) corners.push_back(corner);
        }
    }
    return corners;
}

// Each lies under its line, so that what stands on it stands on the line. An upright one is centred.
std::vector<std::vector<Vec2>> walls_along(const std::vector<Vec2>& points, double thickness) {
    std::vector<std::vector<Vec2>> walls;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Vec2 along = points[i] - points[i - 1];
        if (length(along) < 1e-6) continue;
        const Vec2 across = Vec2{-along.y, along.x} * (std::copysign(thickness, along.x) / length(along));
        const Vec2 shift = across * (along.x == 0 ? -0.5 : 0);
        const Vec2 from = points[i - 1] + shift;
        const Vec2 to = points[i] + shift;
        walls.push_back({from, to, to + across, from + across});
    }
    return walls;
}

std::vector<std::vector<Vec2>> pieces_of(const TiledObject& object, double thickness) {
    const std::vector<Vec2>& points = object.points;
    if (object.shape == ObjectShape::polyline && (points.size() < 4 || points.front() != points.back()))
        return walls_along(points, thickness);
    if (object.shape == ObjectShape::polygon || object.shape == ObjectShape::polyline) return decompose_convex(points);
    if (object.shape == ObjectShape::point || object.size.x <= 0 || object.size.y <= 0) return {};
    if (object.shape == ObjectShape::capsule) return {capsule_corners(object.size)};
    if (object.shape != ObjectShape::ellipse) return {rectangle_corners(object.size)};
    std::vector<Vec2> corners = ellipse_corners(object.size);
    for (Vec2& corner : corners) corner = corner + object.size * 0.5;
    return {corners};
}

CollisionFlags flags_of_shape(const TiledObject& shape) {
    Properties properties = shape.properties;
    return take_collision_flags(properties, shape.class_name);
}

// Tiled leaves a shape without size behind at a stray click, and games mark spots with points.
bool collides(const TiledObject& shape) {
    if (shape.points.empty() && (shape.shape == ObjectShape::point || shape.size.x <= 0 || shape.size.y <= 0))
        return false;
    const CollisionFlags flags = flags_of_shape(shape);
    return flags.solid.value_or(flags.one_way == true || flags.climbable != true);
}

Vec2 image_size(const PlacedTile& tile, Vec2 fallback) {
    const Vec2 size = tile.tileset->tile(tile.id).size;
    return size.x > 0 && size.y > 0 ? size : fallback;
}

}  // namespace

Vec2 object_to_parent(const TiledObject& object, Vec2 point) {
    const double cosine = std::cos(object.rotation);
    const double sine = std::sin(object.rotation);
    return object.position + Vec2{point.x * cosine - point.y * sine, point.x * sine + point.y * cosine};
}

std::vector<TilePolygon> object_outline(const TiledObject& object, double thickness, ImportBudget& budget) {
    // Cutting a polygon up takes time by the square of its corners.
    const std::size_t corners = std::min(object.points.size(), max_polygon_corners);
    budget.count_bytes(256 + object.points.size() * 128 + corners * corners, object.source);
    std::vector<TilePolygon> polygons;
    for (std::vector<Vec2>& piece : pieces_of(object, thickness)) {
        for (Vec2& corner : piece) corner = object_to_parent(object, corner);
        polygons.push_back({std::move(piece)});
    }
    return polygons;
}

Vec2 TileFrame::place(Vec2 point) const {
    const Vec2 image = image_size(tile, size);
    Vec2 scale{size.x / image.x, size.y / image.y};
    if (tile.tileset->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
    Vec2 from_middle{(point.x - image.x / 2) * scale.x, (point.y - image.y / 2) * scale.y};
    Vec2 drawn = size;
    if ((tile.flips & flipped_diagonally) != 0) {
        std::swap(from_middle.x, from_middle.y);
        std::swap(drawn.x, drawn.y);
    }
    if ((tile.flips & flipped_horizontally) != 0) from_middle.x = -from_middle.x;
    if ((tile.flips & flipped_vertically) != 0) from_middle.y = -from_middle.y;
    const Vec2 offset{tile.tileset->offset.x * scale.x, tile.tileset->offset.y * scale.y};
    return corner + offset + Vec2{drawn.x / 2, -drawn.y / 2} + from_middle;
}

TilePolygon TileFrame::whole_image() const {
    TilePolygon polygon{rectangle_corners(image_size(tile, size))};
    for (Vec2& point : polygon.corners) point = place(point);
    if (signed_area(polygon.corners) < 0) std::ranges::reverse(polygon.corners);
    return polygon;
}

std::vector<TilePolygon> tile_outline(const TileFrame& frame, ImportBudget& budget, std::vector<SkippedItem>& skipped) {
    const double thickness = image_size(frame.tile, frame.size).y / 16;
    std::vector<TilePolygon> polygons;
    for (const TiledObject& shape : frame.tile.tileset->tile(frame.tile.id).shapes) {
        budget.count_bytes(64 + approximate_bytes(shape.properties), shape.source);
        if (!collides(shape)) continue;
        const bool one_way = flags_of_shape(shape).one_way.value_or(false);
        std::vector<TilePolygon> pieces = object_outline(shape, thickness, budget);
        if (pieces.empty()) skipped.push_back({shape.source, invalid_polygon_message(), true});
        for (TilePolygon& piece : pieces) {
            for (Vec2& corner : piece.corners) corner = frame.place(corner);
            if (signed_area(piece.corners) < 0) std::ranges::reverse(piece.corners);
            piece.one_way = one_way;
            polygons.push_back(std::move(piece));
        }
    }
    return polygons;
}

bool has_collision_shapes(const TileInfo& tile) {
    return std::ranges::any_of(tile.shapes, collides);
}

CollisionFlags take_tile_flags(const TileInfo& tile, Properties& properties) {
    CollisionFlags flags = take_collision_flags(properties, tile.class_name);
    const auto is_ladder = [](const TiledObject& shape) { return flags_of_shape(shape).climbable == true; };
    if (!flags.climbable && std::ranges::any_of(tile.shapes, is_ladder)) {
        flags.climbable = true;
        if (!flags.solid && has_collision_shapes(tile)) flags.solid = true;
    }
    return flags;
}

std::string invalid_polygon_message() {
    return fmt::format("the polygon has no area, crosses itself or has over {} corners; redraw it",
                       max_polygon_corners);
}

}  // namespace helipad::formats::tiled
