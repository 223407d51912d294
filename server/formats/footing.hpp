#pragma once

#include <optional>
#include <vector>

#include "server/formats/heightfield.hpp"
#include "server/sim/definition.hpp"

namespace helipad::formats {

// The best place in a heightfield for a character to start. In a single row of columns it is towards the left.
std::optional<Vec3> best_footing(const Heightfield& field, std::vector<Heightfield::Gap> gaps,
                                 const sim::CharacterDef& character, double gravity);

}  // namespace helipad::formats
