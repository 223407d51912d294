#pragma once

#include <optional>
#include <span>

#include "core/math/facet_tree.hpp"

namespace helipad {

// The mass properties of the uniform solid within a closed surface. Empty if it has no volume.
std::optional<MassProperties> mass_of_solid(std::span<const Facet> surface);
// A flat box counts as a millimetre thick.
MassProperties mass_of_box(const Bounds& box);

}  // namespace helipad
