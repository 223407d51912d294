#pragma once

#include <string>
#include <string_view>

namespace helipad::protocol {

// Someone else's text, made safe for a log or a terminal: control characters, those that reorder text, and bytes
// that are not UTF-8 are spelled out as escapes.
std::string printable(std::string_view text);

}  // namespace helipad::protocol
