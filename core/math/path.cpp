#include "core/math/path.hpp"

#include <utility>

namespace helipad {

Path::Path(std::string path_name, std::optional<Plane> on_plane, std::vector<CurvePoint> points, double interval)
    : name(std::move(path_name)),
      plane(std::move(on_plane)),
      anchors(std::move(points)),
      bake_interval(interval),
      curve(anchors, interval, plane ? Vec3{0, 0, 1} : up_axis) {
    const Vec3 first = to_world(curve.position_at(0.0, false));
    bounds = {first, first};
    for (const Vec3 point : curve.baked_points()) {
        const Vec3 position = to_world(point);
        bounds = merged(bounds, {position, position});
    }
}

Vec3 Path::to_world(Vec3 point) const {
    return plane ? plane->to_world({point.x, point.y}) : point;
}

}  // namespace helipad
