#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "server/formats/gltf/asset.hpp"
#include "server/geometry/shape.hpp"

namespace helipad::formats::gltf {

// All the triangles of a glTF mesh.
struct Model {
    Mesh mesh;
    std::optional<std::uint32_t> color;  // of its largest primitive
    bool has_lines = false;              // or points
};

// By index. `uses` has a mesh's index once for each node that shows it. Throws InputError.
std::map<std::size_t, Model> read_models(Asset& asset, std::span<const std::size_t> uses);

}  // namespace helipad::formats::gltf
