#pragma once

#include <filesystem>
#include <string_view>

#include "server/base/file_source.hpp"
#include "server/sim/world/script_def.hpp"

namespace helipad::formats {

// The map that the script's sourceMappingURL comment names or holds, or an empty one. Throws InputError.
sim::SourceMap read_source_map(const sim::ScriptDef& script, const std::filesystem::path& file, FileSource& files);

}  // namespace helipad::formats
