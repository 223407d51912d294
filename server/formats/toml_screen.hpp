#pragma once

#include <filesystem>
#include <string_view>

namespace helipad::formats {

// One quick pass over TOML before it is parsed. Throws InputError for text that would cost the parser too much stack,
// memory or time, and for common slips that the parser explains poorly.
void screen_toml(std::string_view text, const std::filesystem::path& file);

}  // namespace helipad::formats
