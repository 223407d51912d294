#pragma once

#include <span>
#include <string>

#include "server/formats/world_loader.hpp"

namespace helipad::formats {

// What `check` prints, for people and as one line of JSON. Neither ends in a line end.
std::string summary_text(const sim::WorldDef& world, std::span<const ImportReport> imports = {});
std::string summary_json(const sim::WorldDef& world, std::span<const ImportReport> imports = {});

}  // namespace helipad::formats
