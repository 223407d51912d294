#include "core/math/facet_tree.hpp"

#include "core/math/mass.hpp"

namespace helipad {

Bounds bounds_of(const Facet& facet, const Pose& pose) {
    const Vec3 a = pose * facet.corners[0];
    const Vec3 b = pose * facet.corners[1];
    const Vec3 c = pose * facet.corners[2];
    return merged(merged({a, a}, {b, b}), {c, c});
}

FacetTree::FacetTree(const Mesh& mesh, bool solid) {
    constexpr double least_width = 1e-7;
    if (!mesh.vertices.empty()) bounds_ = {mesh.vertices.front(), mesh.vertices.front()};
    for (const Vec3 vertex : mesh.vertices) bounds_ = merged(bounds_, {vertex, vertex});
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3 a = mesh.vertices.at(triangle[0]);
        const Vec3 b = mesh.vertices.at(triangle[1]);
        const Vec3 c = mesh.vertices.at(triangle[2]);
        const Vec3 area = cross(b - a, c - a);
        if (length(area) > least_width * (distance(a, b) + distance(a, c))) {
            facets_.push_back({{a, b, c}, normalized(area)});
        }
    }
    if (!facets_.empty()) build_subtree(0, static_cast<std::uint32_t>(facets_.size()));
    const auto mass = solid ? mass_of_solid(facets_) : std::nullopt;
    is_solid_hull_ = mass.has_value();
    mass_ = mass.value_or(mass_of_box(bounds_));
}

// Splits at the median along the longest side. Facets at the same position keep their order.
void FacetTree::build_subtree(std::uint32_t first, std::uint32_t count) {
    const std::span some = std::span(facets_).subspan(first, count);
    Bounds box{some.front().corners[0], some.front().corners[0]};
    for (const Facet& facet : some)
        for (const Vec3 corner : facet.corners) box = merged(box, {corner, corner});
    const std::size_t node = nodes_.size();
    nodes_.push_back({box, first});
    if (count > 1) {
        const Vec3 size = box.max - box.min;
        double Vec3::* axis = size.x >= size.y ? &Vec3::x : &Vec3::y;
        if (size.z > size.*axis) axis = &Vec3::z;
        // As floats, which is how a client gets them, so that its tree is the server's.
        std::ranges::stable_sort(some, {}, [&](const Facet& facet) {
            float sum = 0;
            for (const Vec3& corner : facet.corners) sum += static_cast<float>(corner.*axis);
            return sum;
        });
        build_subtree(first, count / 2);
        build_subtree(first + count / 2, count - count / 2);
    }
    nodes_[node].end = static_cast<std::uint32_t>(nodes_.size());
}

}  // namespace helipad
