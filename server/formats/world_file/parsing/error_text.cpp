#include "server/formats/world_file/parsing/error_text.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace helipad::formats {
std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest_word = 64;
    if (text.size() <= longest_word) return fmt::format("\"{}\"", text);
    return fmt::format("\"{}...\"", utf8_prefix(text, longest_word));
}

std::string pluralize(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string with_prefix(std::string_view place, std::string_view message) {
    return place.empty() ? std::string(message) : fmt::format("{}: {}", place, message);
}

}  // namespace helipad::formats
