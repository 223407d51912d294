#pragma once

#include <span>

#include "core/math/tile_layer.hpp"
#include "server/formats/svg/svg_writer.hpp"

namespace helipad::formats {

// `view` has one pixel to a metre. Layers too intricate to draw cell by cell are drawn in blocks.
void draw_tiles(std::span<const TileLayer> layers, const Plane& view, SvgWriter& svg);

// Appends the edges of a convex outline that face up.
void append_top_edges(const SvgWriter& svg, std::string& path, const Shape2D& outline);

}  // namespace helipad::formats
