#pragma once

#include <cstddef>

// What a world file may hold. docs/reference/world-file.md states the same numbers.
namespace helipad::formats {

inline constexpr std::size_t max_world_bytes = std::size_t{32} * 1024 * 1024;
inline constexpr std::size_t max_values = 3'000'000;
inline constexpr std::size_t max_nesting = 32;
// toml++ looks each one up in a list of all that came before.
inline constexpr std::size_t max_dotted_keys = 200'000;

inline constexpr std::size_t max_name_bytes = 128;
inline constexpr std::size_t max_data_depth = 16;
inline constexpr std::size_t max_entity_data_bytes = std::size_t{16} * 1024;
// An answer to a tile query repeats it for each cell.
inline constexpr std::size_t max_tile_data_bytes = 1000;

inline constexpr std::size_t max_planes = 1024;
inline constexpr std::size_t max_paths = 20'000;
inline constexpr std::size_t max_path_points = 10'000;
inline constexpr std::size_t max_baked_points = 4'000'000;  // of all paths together
inline constexpr std::size_t max_tile_layers = 1024;
inline constexpr std::size_t max_layer_side = 4096;
inline constexpr std::size_t max_cells = max_layer_side * 1024;  // of all layers together, empty ones included
inline constexpr std::size_t max_legend_tiles = 1024;
inline constexpr std::size_t max_spawners = 1024;
inline constexpr std::size_t max_templates = 10'000;
inline constexpr std::size_t max_script_files = 1024;
inline constexpr std::size_t max_script_bytes = std::size_t{1024} * 1024;
inline constexpr std::size_t max_total_controller_bytes = std::size_t{256} * 1024;  // every client downloads them
inline constexpr std::size_t max_spawn_points = 10'000;
inline constexpr std::size_t max_parts = 1024;  // of one entity
inline constexpr std::size_t max_imports = 256;
inline constexpr std::size_t max_triangles = 2'000'000;  // of all meshes together
inline constexpr std::size_t max_convex_points = 10'000;
inline constexpr std::size_t max_legend_corners = 64;       // of a legend's tile
inline constexpr std::size_t max_imported_chunks = 32'768;  // of all imported layers together
inline constexpr std::size_t max_seats = 64;
inline constexpr std::size_t max_sensor_shapes = 16;
inline constexpr std::size_t max_sensor_points = 64;

// In metres. The physics works in 32-bit floats, whose steps are nearly a centimetre at the far end.
inline constexpr double max_distance = 100'000;
inline constexpr double min_size = 0.01;

// In cells, from the corner of a tile's own.
inline constexpr double max_polygon_reach = 64;

}  // namespace helipad::formats
