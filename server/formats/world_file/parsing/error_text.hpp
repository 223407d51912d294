#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/formats/import/level/keywords.hpp"

namespace helipad::formats {

// In double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

// "1 path", "2 paths".
std::string pluralize(std::size_t count, std::string_view noun);

// "PLACE: message", or the message alone if there is no place.
std::string with_prefix(std::string_view place, std::string_view message);

}  // namespace helipad::formats
