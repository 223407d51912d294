#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/sim/world/world_def.hpp"

namespace helipad::formats {

enum class DrawingView : std::uint8_t { above, side };

// The world before its first tick, as SVG. Without a view, a side-scroller is drawn from the side.
std::string draw_world(const sim::WorldDef& world, std::optional<DrawingView> view = {});

}  // namespace helipad::formats
