#pragma once

#include <vector>

#include "server/formats/import/godot/colliders/collider_builder.hpp"

namespace helipad::formats::godot {

// Joins the boxes, the meshes and the simple convex shapes into one mesh, which comes first. It has no faces where two
// boxes meet. Round shapes stay as they are.
std::vector<Collider> merge_into_mesh(std::vector<Collider> colliders);

}  // namespace helipad::formats::godot
