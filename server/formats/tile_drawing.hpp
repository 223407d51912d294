#pragma once

#include <span>

#include "server/formats/svg.hpp"
#include "server/geometry/tile_layer.hpp"

namespace helipad::formats {

// `view` has one pixel to a metre. Layers too intricate to draw cell by cell are drawn in blocks.
void draw_tiles(std::span<const TileLayer> layers, const Plane& view, Svg& svg);

// The edges of a convex outline that face up.
void trace_top(const Svg& svg, std::string& path, const Shape2D& outline);

}  // namespace helipad::formats
