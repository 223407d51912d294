#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "server/base/file_source.hpp"

namespace helipad::formats {

// Throws InputError for anything but a readable, ordinary file of at most `max_bytes`.
std::string read_editor_file(FileSource& files, const std::filesystem::path& file, std::size_t max_bytes);

// White space is ignored. Nothing if it is not base64.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace helipad::formats
