#pragma once

#include "core/math/plane.hpp"
#include "server/formats/import/godot/scene/scene_tree.hpp"

namespace helipad::formats::godot {

// Where the three axes and the origin go. A 2D transform leaves z alone.
struct Affine {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
    Vec3 origin;

    [[nodiscard]] Vec3 transform_vector(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    [[nodiscard]] Vec3 scale() const { return {length(x), length(y), length(z)}; }
    [[nodiscard]] double determinant() const { return dot(x, cross(y, z)); }
    // Whether it squashes space flat, or has overflowed.
    [[nodiscard]] bool is_degenerate() const;
    [[nodiscard]] bool is_skewed() const;
    // Keeps y and z, so a mirror image is taken to have its x reversed.
    [[nodiscard]] Quat rotation() const;
};

Vec3 operator*(const Affine& frame, Vec3 point);
Vec2 operator*(const Affine& frame, Vec2 point);
Affine operator*(const Affine& frame, const Affine& local);
Affine inverse_affine(const Affine& transform);
Affine affine_of(const Pose& pose, Vec3 scale = {1, 1, 1});
// From pixels to the world.
Affine affine_of(const Plane& plane);
// A Transform2D or Transform3D.
Affine affine_of(PropertyValue transform);
// Relative to the node's parent, as saved.
Affine local_transform(const GodotNode& node);

// Godot's Euler angles, applied in the order Z, X, Y. A 2D rotation is about Z.
Vec3 angles_of(const Affine& transform);
Quat rotation_of_angles(Vec3 angles);
Affine with_rotation(const Affine& transform, Quat rotation);

}  // namespace helipad::formats::godot
