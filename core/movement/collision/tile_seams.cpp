#include "core/movement/collision/tile_seams.hpp"

#include "core/movement/collision/polygon_blocks.hpp"

namespace helipad::sim {
namespace {

Cell cell_at(const TileLayer& layer, Vec2 pixels) {
    constexpr double last_cell = 2e9;
    const auto number = [&](double coordinate, double size) {
        return static_cast<std::int32_t>(std::clamp(std::floor(coordinate / size), -last_cell, last_cell));
    };
    return {number(pixels.x - layer.offset.x, layer.tile_size.x), number(pixels.y - layer.offset.y, layer.tile_size.y)};
}

bool solid_at(const TileLayer& layer, Vec3 point) {
    const Tile* tile = layer.at(cell_at(layer, layer.plane.to_pixels(point)));
    return tile != nullptr && fills_cell(layer, *tile);
}

// Its corners may be in any order: a point is outside if they all lie to one side of a line from it to one of them.
bool covers(const TilePolygon& polygon, Vec2 point) {
    return std::ranges::none_of(polygon.corners, [&](Vec2 corner) {
        return std::ranges::all_of(polygon.corners, [&](Vec2 other) {
            return other == corner || cross(corner - point, other - point) > 0 ||
                   (cross(corner - point, other - point) == 0 && dot(corner - point, other - point) > 0);
        });
    });
}

// By the polygons of the point's own cell, and within the layer's depth.
bool is_inside_tile(const TileLayer& layer, Vec3 point) {
    const double out = dot(point - layer.plane.origin, layer.plane.normal());
    if (std::abs(layer.plane.kind == PlaneKind::floor ? out - layer.depth / 2 : out) > layer.depth / 2) return false;
    const Vec2 pixels = layer.plane.to_pixels(point);
    const Cell cell = cell_at(layer, pixels);
    const Tile* tile = layer.at(cell);
    if (tile == nullptr || !tile->solid) return false;
    return tile->polygons.empty() || std::ranges::any_of(tile->polygons, [&](const TilePolygon& polygon) {
               return !polygon.one_way && covers(polygon, pixels - layer.rect_of(cell, cell).min);
           });
}

// Whether a contact with whole cells is with a face that the next solid cell hides.
bool is_seam(const TileLayer& layer, Vec3 point, Vec3 normal) {
    constexpr double least_lean = 0.01;
    constexpr double probe = 0.025;  // metres: more than the rounding of edges

    // The point may lie on a corner, so look on both sides of it.
    const auto hidden = [&](Vec3 axis, Vec3 across) {
        const double lean = dot(normal, axis);
        if (std::abs(lean) < least_lean) return false;
        const Vec3 out = axis * std::copysign(probe, lean);
        bool covered = false;
        for (const Vec3 beside : {point + across * probe, point - across * probe}) {
            if (!solid_at(layer, beside - out)) continue;
            if (!solid_at(layer, beside + out)) return false;
            covered = true;
        }
        return covered;
    };
    const Vec3 x_axis = yaw_rotation(layer.plane.yaw) * right_axis;
    const Vec3 y_axis = cross(layer.plane.normal(), x_axis);
    return hidden(x_axis, y_axis) || hidden(y_axis, x_axis);
}

// Whether something solid lies right in front of a point on a surface. What is one-way hides nothing.
bool is_covered(const TileLayer& layer, Vec3 point, Vec3 normal) {
    constexpr double epsilon = 1e-3;
    return is_inside_tile(layer, point + normal * epsilon);
}

// As is_seam for any tiles, but only along the way that a body slides there, or else up and down.
bool is_polygon_seam(const TileLayer& layer, Vec3 point, Vec3 normal, Vec3 velocity) {
    constexpr double least_sliding = 1;
    constexpr double probe = 0.025;
    const auto tangent = [&](Vec3 v) { return v - normal * dot(v, normal); };
    const Vec3 along = normalized(tangent(length(tangent(velocity)) > least_sliding ? velocity : up_axis)) * probe;
    bool covered = false;
    for (const Vec3 beside : {point + along, point - along}) {
        if (!is_covered(layer, beside, -normal)) continue;
        if (!is_covered(layer, beside, normal)) return false;
        covered = true;
    }
    return covered;
}

}  // namespace

bool is_hidden_in_layer(const TileLayer& layer, bool whole_cells, Vec3 point, Vec3 normal, Vec3 velocity,
                        bool sweeping) {
    if (whole_cells && is_seam(layer, point, normal)) return true;
    // Only at speed does a hidden edge do more than the solver can put right.
    constexpr double least_speed = 1;
    // Nor is it hidden if it has been flattened, though its point may lie below the top.
    if (length(velocity) < least_speed || (!sweeping && normal == up_axis)) return false;
    return (!whole_cells && is_covered(layer, point, normal)) || is_polygon_seam(layer, point, normal, velocity);
}

}  // namespace helipad::sim
