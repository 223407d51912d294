#pragma once

#include <functional>

#include "client_sample/terminal/map.hpp"

namespace helipad::terminal {

// Takes a pixel of the viewport, and how far towards the viewer the solid reaches there.
using PixelVisitor = std::function<void(int x, int y, Extent extent)>;

// Visits each pixel that a solid covers; those of a mesh or a hull perhaps several times. What is thinner than a pixel
// is widened, or it would come and go.
void trace(const Solid& solid, const Viewport& viewport, const PixelVisitor& visit);

}  // namespace helipad::terminal
