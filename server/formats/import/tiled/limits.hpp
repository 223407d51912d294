#pragma once

#include <cstddef>

// What a map may hold. docs/reference/tiled.md states the same numbers.
namespace helipad::formats::tiled {

inline constexpr std::size_t max_file_bytes = std::size_t{128} * 1024 * 1024;
inline constexpr std::size_t max_xml_items = 3'000'000;  // tags and attributes, except those of cells
inline constexpr std::size_t max_element_depth = 64;
inline constexpr std::size_t max_map_cells = std::size_t{4096} * 4096;  // of all layers, empty ones included
inline constexpr std::size_t max_map_chunks = 32'768;
inline constexpr std::size_t max_map_objects = 200'000;
inline constexpr std::size_t max_map_files = 4096;
// Templates, inherited properties and tiles' shapes are copied to wherever they are used.
inline constexpr std::size_t max_expanded_bytes = std::size_t{256} * 1024 * 1024;
inline constexpr double max_pixels = 1e9;

}  // namespace helipad::formats::tiled
