#pragma once

#include <functional>

#include "client_sample/terminal/map/map.hpp"

namespace helipad::terminal {

// Takes a pixel of the viewport, and how far towards the viewer the collider reaches there.
using PixelVisitor = std::function<void(int x, int y, Interval interval)>;

// Visits each pixel that a collider covers, perhaps several times for a mesh or a hull. Shapes thinner than a pixel are
// widened so that they do not flicker.
void rasterize(const SceneCollider& collider, const Viewport& viewport, const PixelVisitor& visit);

}  // namespace helipad::terminal
