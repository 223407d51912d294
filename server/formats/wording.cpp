#include "server/formats/wording.hpp"

#include <fmt/format.h>

#include "protocol/text.hpp"

namespace helipad::formats {
std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest_word = 64;
    if (text.size() <= longest_word) return fmt::format("\"{}\"", text);
    return fmt::format("\"{}...\"", protocol::utf8_prefix(text, longest_word));
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string about_place(std::string_view place, std::string_view message) {
    return place.empty() ? std::string(message) : fmt::format("{}: {}", place, message);
}

}  // namespace helipad::formats
