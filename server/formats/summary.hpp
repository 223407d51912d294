#pragma once

#include <string>

#include "server/sim/definition.hpp"

namespace helipad::formats {

// What `check` prints, for people and as one line of JSON. Neither ends in a line end.
std::string summary_text(const sim::WorldDef& world);
std::string summary_json(const sim::WorldDef& world);

}  // namespace helipad::formats
