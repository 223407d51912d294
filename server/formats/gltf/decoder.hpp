#pragma once

#include <string_view>
#include <vector>

#include "server/formats/gltf/asset.hpp"
#include "server/geometry/shape.hpp"

namespace helipad::formats::gltf {

// Has assimp read what a Repacker made of the asset, and gives the triangles of each primitive.
std::vector<Mesh> decode_primitives(std::string_view repacked, const Asset& asset);

}  // namespace helipad::formats::gltf
