#include "client_sample/terminal/query/colliders.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

namespace helipad::terminal {
namespace {

using MaybeInterval = std::optional<Interval>;

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr double parallel_epsilon = 1e-12;

// These take a line, origin + t * direction, and give the values of t that are inside.
MaybeInterval intersect_slab(double origin, double direction, double half_width) {
    if (std::abs(direction) < parallel_epsilon) {
        return std::abs(origin) <= half_width ? MaybeInterval{{-unbounded, unbounded}} : std::nullopt;
    }
    const double middle = -origin / direction;
    const double half = half_width / std::abs(direction);
    return Interval{middle - half, middle + half};
}

MaybeInterval intersect_sphere(Vec3 origin, Vec3 direction, double radius) {
    const double pace = dot(direction, direction);
    if (pace < parallel_epsilon)
        return length(origin) <= radius ? MaybeInterval{{-unbounded, unbounded}} : std::nullopt;
    const double middle = -dot(origin, direction) / pace;
    const Vec3 nearest = origin + direction * middle;
    const double spare = radius * radius - dot(nearest, nearest);
    if (spare < 0) return std::nullopt;
    const double half = std::sqrt(spare / pace);
    return Interval{middle - half, middle + half};
}

MaybeInterval interval_overlap(MaybeInterval a, MaybeInterval b) {
    if (!a || !b || a->high < b->low || b->high < a->low) return std::nullopt;
    return Interval{std::max(a->low, b->low), std::min(a->high, b->high)};
}

MaybeInterval interval_union(MaybeInterval a, MaybeInterval b) {
    if (!a || !b) return a ? a : b;
    return Interval{std::min(a->low, b->low), std::max(a->high, b->high)};
}

MaybeInterval intersect_cylinder(Vec3 origin, Vec3 direction, double radius, double half_height) {
    return interval_overlap(intersect_sphere(horizontal(origin), horizontal(direction), radius),
                            intersect_slab(origin.y, direction.y, half_height));
}

// A mesh or a hull counts as its box.
MaybeInterval intersect_shape(const Shape& shape, Vec3 origin, Vec3 direction) {
    switch (shape.type) {
        case ShapeType::convex:
        case ShapeType::mesh:
        case ShapeType::box:
            return interval_overlap(intersect_slab(origin.x, direction.x, shape.size.x / 2),
                                    interval_overlap(intersect_slab(origin.y, direction.y, shape.size.y / 2),
                                                     intersect_slab(origin.z, direction.z, shape.size.z / 2)));
        case ShapeType::sphere:
            return intersect_sphere(origin, direction, shape.radius);
        case ShapeType::cylinder:
            return intersect_cylinder(origin, direction, shape.radius, shape.height / 2);
        case ShapeType::capsule: {
            const Vec3 cap{0, std::max(0.0, shape.height / 2 - shape.radius), 0};
            return interval_union(intersect_cylinder(origin, direction, shape.radius, cap.y),
                                  interval_union(intersect_sphere(origin - cap, direction, shape.radius),
                                                 intersect_sphere(origin + cap, direction, shape.radius)));
        }
    }
    return std::nullopt;
}

// In the polygon's pixels.
MaybeInterval intersect_polygon(const std::vector<Vec2>& corners, Vec2 origin, Vec2 direction) {
    double area = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) area += cross(corners[i], corners[(i + 1) % corners.size()]);
    Interval interval{-unbounded, unbounded};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        constexpr double rounding = 1e-6;
        const Vec2 edge = (corners[(i + 1) % corners.size()] - corners[i]) * std::copysign(1.0, area);
        const double inside = cross(edge, origin - corners[i]);
        const double rate = cross(edge, direction);
        if (rate > rounding) {
            interval.low = std::max(interval.low, -inside / rate);
        } else if (rate < -rounding) {
            interval.high = std::min(interval.high, -inside / rate);
        } else if (inside < -rounding) {
            return std::nullopt;
        }
    }
    return interval.low <= interval.high ? MaybeInterval(interval) : std::nullopt;
}

std::vector<double> intersect_mesh(const Mesh& mesh, Vec3 origin, Vec3 direction) {
    constexpr double epsilon = 1e-9;
    std::vector<double> crossings;
    for (const auto& [first, second, third] : mesh.triangles) {
        const Vec3 along = mesh.vertices[second] - mesh.vertices[first];
        const Vec3 across = mesh.vertices[third] - mesh.vertices[first];
        const Vec3 normal = cross(along, across);
        const double approach = dot(normal, direction);
        if (std::abs(approach) < parallel_epsilon) continue;
        const Vec3 offset = origin - mesh.vertices[first];
        const double u = dot(cross(offset, across), direction) / approach;
        const double v = dot(cross(along, offset), direction) / approach;
        if (u >= -epsilon && v >= -epsilon && u + v <= 1 + epsilon)
            crossings.push_back(-dot(normal, offset) / approach);
    }
    return crossings;
}

void add_polygons(std::vector<SceneCollider>& colliders, const TileLayer& layer, const Tile& tile, Cell cell) {
    const auto block = layer.box_of(cell, cell);
    const Vec2 corner = layer.offset + Vec2{cell.x * layer.tile_size.x, cell.y * layer.tile_size.y};
    for (const TilePolygon& polygon : tile.polygons) {
        SceneCollider collider{block.shape, block.pose, nullptr, &tile, &layer, &polygon, corner};
        Vec3& size = collider.shape.size;
        double& rise = layer.plane.kind == PlaneKind::wall ? size.y : size.z;
        for (const Vec2 point : polygon.corners) {
            const Vec2 reach = (point * 2 - layer.tile_size) * (1 / layer.plane.pixels_per_meter);
            size.x = std::max(size.x, std::abs(reach.x));
            rise = std::max(rise, std::abs(reach.y));
        }
        colliders.push_back(collider);
    }
}

// The cells of a chunk that lie under some bounds, and a few more for polygons that reach beyond theirs.
std::pair<Cell, Cell> cells_within(const TileLayer& layer, Cell chunk, const Bounds& bounds) {
    constexpr double overhang = 2;
    const Bounds chunk_box = layer.chunk_bounds(chunk);
    Vec2 least{unbounded, unbounded};
    Vec2 most{-unbounded, -unbounded};
    for (unsigned corner = 0; corner < 8; ++corner) {
        const auto pick = [&](unsigned bit, double Vec3::* axis) {
            return std::clamp(((corner & bit) != 0 ? bounds.max : bounds.min).*axis, chunk_box.min.*axis,
                              chunk_box.max.*axis);
        };
        const Vec2 pixels =
            layer.plane.to_pixels({pick(1, &Vec3::x), pick(2, &Vec3::y), pick(4, &Vec3::z)}) - layer.offset;
        least = {std::min(least.x, pixels.x), std::min(least.y, pixels.y)};
        most = {std::max(most.x, pixels.x), std::max(most.y, pixels.y)};
    }
    const auto cell_at = [&](Vec2 pixels, double margin) {
        const auto index = [&](double cells, double chunks) {
            return static_cast<std::int32_t>(std::clamp(cells + margin - chunks * chunk_side, 0.0, chunk_side - 1.0));
        };
        return Cell{index(pixels.x / layer.tile_size.x, chunk.x), index(pixels.y / layer.tile_size.y, chunk.y)};
    };
    return {cell_at(least, -overhang), cell_at(most, overhang)};
}

void add_tiles(std::vector<SceneCollider>& colliders, const TileLayer& layer, Cell chunk, const Chunk& cells,
               const Bounds& bounds) {
    const Cell corner{chunk.x * chunk_side, chunk.y * chunk_side};
    const auto [from, to] = cells_within(layer, chunk, bounds);
    for (std::int32_t y = from.y; y <= to.y; ++y) {
        const auto at = [&](std::int32_t x) { return cells[static_cast<std::size_t>(y) * chunk_side + x]; };
        for (std::int32_t first = from.x, last = first; first <= to.x; first = ++last) {
            const TileIndex index = at(first);
            if (index == 0 || index > layer.tiles.size()) continue;
            const Tile& tile = layer.tiles[index - 1];
            if (tile.solid && !tile.climbable && !tile.polygons.empty()) {
                add_polygons(colliders, layer, tile, {corner.x + first, corner.y + y});
                continue;
            }
            while (last < to.x && at(last + 1) == index) ++last;
            const auto block = layer.box_of({corner.x + first, corner.y + y}, {corner.x + last, corner.y + y});
            colliders.push_back({.shape = block.shape, .pose = block.pose, .tile = &tile, .layer = &layer});
        }
    }
}

}  // namespace

bool SceneCollider::one_way() const {
    return entity != nullptr ? entity->description->one_way() : polygon != nullptr && polygon->one_way;
}

bool SceneCollider::climbable() const {
    return entity != nullptr ? entity->description->climbable() : tile != nullptr && tile->climbable;
}

std::vector<SceneCollider> colliders_in(const client::Scene& scene, const client::Terrain& terrain,
                                        const Bounds& bounds) {
    std::vector<SceneCollider> colliders;
    for (const client::SceneEntity& entity : scene.entities) {
        const std::string& kind = entity.description->kind();
        if (kind != "character" && kind != "trigger" && overlaps(bounds_of(entity.shape, entity.pose), bounds)) {
            colliders.push_back({.shape = entity.shape, .pose = entity.pose, .entity = &entity});
        }
    }
    for (const auto& [name, layer] : terrain.tile_layers) {
        for (const auto& [chunk, cells] : layer.chunks) {
            if (overlaps(layer.chunk_bounds(chunk), bounds)) add_tiles(colliders, layer, chunk, cells, bounds);
        }
    }
    return colliders;
}

std::optional<Interval> intersect_line(const SceneCollider& collider, const InfiniteLine& line) {
    const Vec3 origin = inverse(collider.pose) * line.origin;
    const Vec3 direction = inverse(collider.pose.rotation) * line.direction;
    const MaybeInterval shape_interval = intersect_shape(collider.shape, origin, direction);
    if (shape_interval && collider.polygon != nullptr) {
        const Vec2 start = collider.layer->plane.to_pixels(line.origin);
        const Vec2 step = collider.layer->plane.to_pixels(line.origin + line.direction) - start;
        return interval_overlap(shape_interval,
                                intersect_polygon(collider.polygon->corners, start - collider.corner, step));
    }
    if (!shape_interval || !collider.shape.mesh) return shape_interval;
    const std::vector<double> crossings = intersect_mesh(*collider.shape.mesh, origin, direction);
    if (crossings.empty()) return std::nullopt;
    return Interval{std::ranges::min(crossings), std::ranges::max(crossings)};
}

std::vector<double> surface_hits(const SceneCollider& collider, const InfiniteLine& line) {
    if (collider.shape.type == ShapeType::mesh && collider.shape.mesh) {
        return intersect_mesh(*collider.shape.mesh, inverse(collider.pose) * line.origin,
                              inverse(collider.pose.rotation) * line.direction);
    }
    const MaybeInterval interval = intersect_line(collider, line);
    return interval ? std::vector{interval->high} : std::vector<double>{};
}

std::optional<Interval> vertical_interval(const Shape& shape, const Pose& pose, Vec3 point) {
    return intersect_line({.shape = shape, .pose = pose}, {horizontal(point), up_axis});
}

}  // namespace helipad::terminal
