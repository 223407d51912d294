#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <string>
#include <string_view>

// From bytes to text. Nothing here opens a file: `file` is only for the messages. Everything throws InputError.
namespace helipad {

// Reads a whole stream that was just opened. Refuses one that did not open, or is longer than `max_bytes`.
std::string read_stream(std::istream& stream, const std::filesystem::path& file, std::size_t max_bytes);
void require_size_within(std::uintmax_t size, const std::filesystem::path& file, std::size_t max_bytes);

// Takes UTF-8, or UTF-16 or UTF-32 with a byte order mark. Gives UTF-8 without the mark, and with "\n" for each line
// end.
std::string decode_text(std::string bytes, const std::filesystem::path& file);
// Also refuses a zero byte.
void require_utf8(std::string_view text, const std::filesystem::path& file);

}  // namespace helipad
