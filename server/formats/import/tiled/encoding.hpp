#pragma once

#include <filesystem>
#include <string>

namespace helipad::formats::tiled {

// As decode_text, but from the encoding that an XML declaration names. A byte order mark overrules that.
std::string decode_declared(std::string bytes, const std::filesystem::path& file);

}  // namespace helipad::formats::tiled
