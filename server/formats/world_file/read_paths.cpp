#include <fmt/format.h>

#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {
namespace {

CurvePoint read_anchor(const TomlValue& value, const std::optional<Plane>& plane) {
    if (value.is_list()) value.fail("each point is a table; write { position = [...] } for [...]");
    const TomlTable table(value, {"position", "in", "out"});
    const auto vector = [&](std::string_view key) -> Vec3 {
        const auto found = table.find(key);
        if (!found) return {};
        if (plane) {
            const Vec2 pixels = parse_vec2(*found, plus_or_minus(max_distance * plane->pixels_per_meter));
            return {pixels.x, pixels.y, 0};
        }
        if (found->is_list() && found->list(max_values).size() == 2)
            found->fail("needs [x, y, z] on a 3D path; for [x, y] in pixels, give the path a plane");
        return parse_vec3(*found, plus_or_minus(max_distance));
    };
    return {vector("position"), vector("in"), vector("out")};
}

// Counted before baking, which is where the memory goes.
void count_baked_points(const TomlTable& table, std::span<const CurvePoint> anchors, double interval,
                        std::size_t& total) {
    for (std::size_t i = 1; i < anchors.size(); ++i) {
        total += baked_point_count(anchors[i - 1], anchors[i], interval);
        if (total > max_baked_points)
            table.value_or_table("bake_interval")
                .fail(fmt::format("the paths pass the limit of {} baked points in all; raise their bake_interval",
                                  max_baked_points));
    }
}

}  // namespace

void read_planes(const TomlTable& root, WorldDraft& draft) {
    for (const TomlValue& value : root.list("plane", max_planes)) {
        const TomlTable table(value, {"name", "kind", "origin", "yaw", "pixels_per_meter"});
        Plane& plane = draft.world.planes.emplace_back();
        plane.name = draft.planes.add(table);
        if (const auto kind = table.find("kind"))
            plane.kind = parse_choice(*kind, {"floor", "wall"}) == 0 ? PlaneKind::floor : PlaneKind::wall;
        table.read("origin", plane.origin, plus_or_minus(max_distance));
        table.read_angle("yaw", plane.yaw);
        table.read("pixels_per_meter", plane.pixels_per_meter, {0.01, 10'000});
    }
}

void read_paths(const TomlTable& root, WorldDraft& draft) {
    for (const TomlValue& value : root.list("path", max_paths)) {
        const TomlTable table(value, {"name", "plane", "bake_interval", "points"});
        std::string name = draft.paths.add(table);
        std::optional<Plane> plane;
        if (const auto reference = table.find("plane")) plane = draft.world.planes[draft.planes.find(*reference)];
        double interval = plane ? 5 : 0.2;
        table.read("bake_interval", interval, {0.001, 1e6});
        std::vector<CurvePoint> anchors;
        for (const TomlValue& point : table.list("points", max_path_points))
            anchors.push_back(read_anchor(point, plane));
        count_baked_points(table, anchors, interval, draft.baked_points);

        const auto& path = draft.world.paths.emplace_back(
            std::make_shared<const Path>(std::move(name), std::move(plane), std::move(anchors), interval));
        if (path->curve.length() == 0)
            table.value_or_table("points").warn(
                "the path has no length, so its followers stand still; add a point elsewhere");
    }
}

}  // namespace helipad::formats
