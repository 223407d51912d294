#pragma once

#include <string>

#include "server/formats/world_loader.hpp"

namespace helipad::formats {

// What was understood of an editor's file and what was skipped, in a few lines however much that was.
std::string import_summary_text(const ImportReport& report);

}  // namespace helipad::formats
