#pragma once

#include <cstddef>

// What a scene may hold, with all that it refers to. docs/reference/godot.md states the same numbers.
namespace helipad::formats::godot {

inline constexpr std::size_t mebibyte = std::size_t{1024} * 1024;

inline constexpr std::size_t max_text_bytes = 128 * mebibyte;  // a compressed file counts as inflated
inline constexpr std::size_t max_searched_files = 200'000;     // for a uid
inline constexpr std::size_t max_parsed_bytes = 256 * mebibyte;
inline constexpr std::size_t max_value_depth = 64;

inline constexpr std::size_t max_nodes = 250'000;
inline constexpr std::size_t max_node_depth = 128;
inline constexpr std::size_t max_scene_depth = 64;
// Of the shapes, cells, paths, tracks and metadata of every instance.
inline constexpr std::size_t max_expanded_bytes = 256 * mebibyte;

}  // namespace helipad::formats::godot
