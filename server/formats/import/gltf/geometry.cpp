#include "server/formats/import/gltf/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

namespace helipad::formats::gltf {
namespace {

constexpr double weld_step = 1e-5;

// From the largest of the four ways to find it, for precision.
Quat rotation_with_axes(Vec3 x, Vec3 y, Vec3 z) {
    const std::array<Quat, 4> ways{Quat{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                   Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                   Quat{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                   Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    return normalized(std::ranges::max(ways, {}, [](Quat q) { return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w; }));
}

}  // namespace

Affine Affine::of(const Pose& pose, Vec3 scale) {
    const Quat turn = pose.rotation;
    return {{turn * Vec3{scale.x, 0, 0}, turn * Vec3{0, scale.y, 0}, turn * Vec3{0, 0, scale.z}}, pose.position};
}

Vec3 Affine::transform_vector(Vec3 direction) const {
    return axes[0] * direction.x + axes[1] * direction.y + axes[2] * direction.z;
}

bool Affine::mirrors() const {
    return dot(cross(axes[0], axes[1]), axes[2]) < 0;
}

Quat Affine::rotation() const {
    const Vec3 z = normalized(axes[2]);
    const Vec3 x = normalized(cross(axes[1], z));
    if (!(length(x) > 0.5)) return {};  // scaled flat
    return rotation_with_axes(x, cross(z, x), z);
}

Vec3 operator*(const Affine& frame, Vec3 point) {
    return frame.origin + frame.transform_vector(point);
}

Affine operator*(const Affine& frame, const Affine& local) {
    return {{frame.transform_vector(local.axes[0]), frame.transform_vector(local.axes[1]),
             frame.transform_vector(local.axes[2])},
            frame * local.origin};
}

void append_transformed(Mesh& whole, const Mesh& piece, const Affine& transform) {
    const auto first = static_cast<std::uint32_t>(whole.vertices.size());
    for (const Vec3 vertex : piece.vertices) whole.vertices.push_back(transform * vertex);
    const bool mirrors = transform.mirrors();
    for (Triangle triangle : piece.triangles) {
        if (mirrors) std::swap(triangle[1], triangle[2]);
        whole.triangles.push_back({first + triangle[0], first + triangle[1], first + triangle[2]});
    }
}

std::optional<Mesh> welded(const Mesh& mesh) {
    using Spot = std::array<double, 3>;
    const auto spot_of = [](Vec3 v) {
        return Spot{std::round(v.x / weld_step), std::round(v.y / weld_step), std::round(v.z / weld_step)};
    };
    constexpr std::uint32_t unseen = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> renumbered(mesh.vertices.size(), unseen);
    std::map<Spot, std::uint32_t> known;
    Mesh result;
    const auto keep = [&](std::uint32_t corner) {
        if (renumbered[corner] != unseen) return renumbered[corner];
        const auto next = static_cast<std::uint32_t>(result.vertices.size());
        const auto [entry, is_new] = known.emplace(spot_of(mesh.vertices[corner]), next);
        if (is_new) result.vertices.push_back(mesh.vertices[corner]);
        return renumbered[corner] = entry->second;
    };
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3 a = mesh.vertices[triangle[0]];
        const Vec3 b = mesh.vertices[triangle[1]];
        const Vec3 c = mesh.vertices[triangle[2]];
        if (!std::isfinite(dot(a, a) + dot(b, b) + dot(c, c))) return std::nullopt;
        if (length(cross(b - a, c - a)) < weld_step * weld_step) continue;
        const Triangle kept{keep(triangle[0]), keep(triangle[1]), keep(triangle[2])};
        if (kept[0] != kept[1] && kept[1] != kept[2] && kept[2] != kept[0]) result.triangles.push_back(kept);
    }
    return result;
}

Vec3 recentre(Mesh& mesh) {
    Bounds bounds{mesh.vertices.front(), mesh.vertices.front()};
    for (const Vec3 vertex : mesh.vertices) bounds = merged(bounds, {vertex, vertex});
    const Vec3 middle = lerp(bounds.min, bounds.max, 0.5);
    for (Vec3& vertex : mesh.vertices) vertex -= middle;
    return middle;
}

}  // namespace helipad::formats::gltf
