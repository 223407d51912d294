#include "server/formats/import/godot/colliders/merged_mesh.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

namespace helipad::formats::godot {
namespace {

class MeshMerger {
public:
    // Returns false for a shape that is better left by itself.
    bool add(const PlacedShape& placed) {
        constexpr std::size_t most_of_a_convex_shape = 64;
        constexpr std::size_t most_in_all = 1'000'000;
        const Shape& shape = placed.shape;
        if (mesh_.triangles.size() + 2 * faces_.size() > most_in_all) return false;
        if (shape.type == ShapeType::box) {
            add_box(shape.size / 2, placed.pose);
            return true;
        }
        if (!shape.mesh || (shape.type == ShapeType::convex && shape.mesh->triangles.size() > most_of_a_convex_shape))
            return false;
        for (Triangle triangle : shape.mesh->triangles) {
            for (std::uint32_t& corner : triangle) corner = vertex(placed.pose * shape.mesh->vertices[corner]);
            mesh_.triangles.push_back(triangle);
        }
        return true;
    }

    PlacedShape finish() && {
        for (const Face& face : faces_) {
            mesh_.triangles.push_back({face[0], face[1], face[2]});
            mesh_.triangles.push_back({face[0], face[2], face[3]});
        }
        Bounds bounds{mesh_.vertices.front(), mesh_.vertices.front()};
        for (const Vec3 point : mesh_.vertices) bounds = merged(bounds, {point, point});
        const Vec3 middle = lerp(bounds.min, bounds.max, 0.5);
        for (Vec3& point : mesh_.vertices) point -= middle;
        return {mesh_shape(std::move(mesh_)), {middle}};
    }

private:
    using Face = std::array<std::uint32_t, 4>;  // counter-clockwise, from the corner with the lowest number

    std::uint32_t vertex(Vec3 point) {
        const auto snapped = [](double metres) { return std::round(metres * 4096); };
        const auto [entry, is_new] =
            numbers_.try_emplace({snapped(point.x), snapped(point.y), snapped(point.z)}, mesh_.vertices.size());
        if (is_new) mesh_.vertices.push_back(point);
        return entry->second;
    }

    void add_box(Vec3 half, const Pose& pose) {
        const std::array<Vec3, 3> axes{Vec3{half.x, 0, 0}, Vec3{0, half.y, 0}, Vec3{0, 0, half.z}};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (const double side : {1.0, -1.0}) {
                const Vec3 centre = axes.at(axis) * side;
                const Vec3 u = axes.at((axis + 1) % 3) * side;
                const Vec3 v = axes.at((axis + 2) % 3);
                Face face{vertex(pose * (centre - u - v)), vertex(pose * (centre + u - v)),
                          vertex(pose * (centre + u + v)), vertex(pose * (centre - u + v))};
                std::ranges::rotate(face, std::ranges::min_element(face));
                if (faces_.erase({face[0], face[3], face[2], face[1]}) == 0) faces_.insert(face);
            }
        }
    }

    Mesh mesh_;
    std::set<Face> faces_;
    std::map<std::array<double, 3>, std::uint32_t> numbers_;
};

}  // namespace

std::vector<Collider> merge_into_mesh(std::vector<Collider> colliders) {
    if (colliders.size() < 2) return colliders;
    const GodotNode* const node = colliders.front().node;
    MeshMerger merger;
    if (std::erase_if(colliders, [&](const Collider& collider) { return merger.add(collider.placed); }) > 0)
        colliders.insert(colliders.begin(), {std::move(merger).finish(), node});
    return colliders;
}

}  // namespace helipad::formats::godot
