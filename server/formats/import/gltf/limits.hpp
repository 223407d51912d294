#pragma once

#include <cstddef>

// What a glTF file may hold. docs/reference/gltf.md states the same numbers.
namespace helipad::formats::gltf {

inline constexpr std::size_t max_asset_bytes = std::size_t{512} * 1024 * 1024;  // with the buffers that it needs
inline constexpr std::size_t max_node_depth = 128;
inline constexpr std::size_t max_nodes = 100'000;
inline constexpr std::size_t max_primitives = 100'000;
inline constexpr std::size_t max_triangles = 2'000'000;  // each use of a mesh counts
inline constexpr std::size_t max_elements = 24'000'000;  // positions and indices, each use of an accessor counted

}  // namespace helipad::formats::gltf
