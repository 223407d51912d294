#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace helipad {

// Someone else's text, made safe for a log or a terminal: control characters, those that reorder text, and bytes
// that are not UTF-8 are spelled out as escapes.
std::string printable(std::string_view text);

[[nodiscard]] bool is_utf8(std::string_view text);

// At most `max_bytes` from the start of UTF-8 text. It never ends within a character.
std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes);

// The message of one of nlohmann::json's exceptions, without the exception's id.
std::string_view json_error_cause(const std::exception& error);

}  // namespace helipad
