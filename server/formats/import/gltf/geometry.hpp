#pragma once

#include <array>
#include <optional>

#include "core/math/shape.hpp"

namespace helipad::formats::gltf {

// Any combination of translation, rotation, scale and mirroring.
struct Affine {
    std::array<Vec3, 3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
    Vec3 origin;

    static Affine of(const Pose& pose, Vec3 scale = {1, 1, 1});

    [[nodiscard]] Vec3 transform_vector(Vec3 direction) const;
    [[nodiscard]] bool mirrors() const;
    // What is left of it without scale, and with any mirror taken to be along x.
    [[nodiscard]] Quat rotation() const;
};

Vec3 operator*(const Affine& frame, Vec3 point);
Affine operator*(const Affine& frame, const Affine& local);

// Triangles keep facing outwards in a mirror.
void append_transformed(Mesh& whole, const Mesh& piece, const Affine& transform);

// Merges coincident vertices, and drops triangles that have no area. Nothing if a corner is not
// finite.
std::optional<Mesh> welded(const Mesh& mesh);

// Moves a mesh that is not empty so that the middle of its bounds is the origin, and gives where that middle was.
Vec3 recentre(Mesh& mesh);

}  // namespace helipad::formats::gltf
