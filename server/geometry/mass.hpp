#pragma once

#include <optional>
#include <span>

#include "server/geometry/facets.hpp"

namespace helipad {

// Of the uniform solid within a closed surface. Nothing if that has no volume.
std::optional<MassLayout> mass_of_solid(std::span<const Facet> surface);
// A flat box counts as a millimetre thick.
MassLayout mass_of_box(const Bounds& box);

}  // namespace helipad
