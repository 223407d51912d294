#pragma once

#include <optional>
#include <vector>

#include "client_sample/library/scene.hpp"

// The collision shapes of a scene and its tiles, and their intersections with lines.
namespace helipad::terminal {

// An entity, a row of equal tiles, or one polygon of a tile.
struct SceneCollider {
    Shape shape;  // for a polygon, a box that holds it
    Pose pose;
    const client::SceneEntity* entity = nullptr;
    const Tile* tile = nullptr;
    const TileLayer* layer = nullptr;
    const TilePolygon* polygon = nullptr;
    Vec2 corner;  // of the polygon's cell, in its plane's pixels

    [[nodiscard]] bool one_way() const;
    [[nodiscard]] bool climbable() const;
};

// The colliders within some bounds, which may be infinite upwards and downwards. Characters are left out.
std::vector<SceneCollider> colliders_in(const client::Scene& scene, const client::Terrain& terrain,
                                        const Bounds& bounds);

struct Interval {
    double low = 0, high = 0;
};

// The points `origin + direction * t`.
struct InfiniteLine {
    Vec3 origin;
    Vec3 direction;
};

// The first and last t at which a line is inside.
std::optional<Interval> intersect_line(const SceneCollider& collider, const InfiniteLine& line);
// Each t at which it meets the surface of a mesh, or leaves any other collider.
std::vector<double> surface_hits(const SceneCollider& collider, const InfiniteLine& line);

// The heights between which the vertical line through `point` is inside a shape.
std::optional<Interval> vertical_interval(const Shape& shape, const Pose& pose, Vec3 point);

}  // namespace helipad::terminal
