#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "core/math/shape.hpp"
#include "server/formats/import/gltf/asset.hpp"

namespace helipad::formats::gltf {

// All the triangles of a glTF mesh.
struct DecodedMesh {
    Mesh mesh;
    std::optional<std::uint32_t> color;  // of its largest primitive
    bool has_lines = false;              // or points
};

// The result is keyed by mesh index. `uses` has a mesh's index once for each node that shows it. Throws InputError.
std::map<std::size_t, DecodedMesh> read_meshes(GltfAsset& asset, std::span<const std::size_t> uses);

}  // namespace helipad::formats::gltf
