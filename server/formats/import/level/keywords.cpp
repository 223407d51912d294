#include "server/formats/import/level/keywords.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

namespace helipad::formats {

std::string lower_case(std::string_view text) {
    return absl::AsciiStrToLower(text);
}

std::string normalized_word(std::string_view text) {
    std::string word;
    for (const char letter : text) {
        if (letter == ' ' || letter == '-' || letter == '_') continue;
        word.push_back(absl::ascii_tolower(static_cast<unsigned char>(letter)));
    }
    return word;
}

bool is_spawn_point_name(std::string_view text) {
    std::string word = normalized_word(text);
    word.erase(word.find_last_not_of("0123456789.()") + 1);  // editors number their copies
    return word == "spawn" || word == "spawnpoint" || word == "playerspawn" || word == "playerstart" ||
           word == "player" || word == "start" || word == "startpoint";
}

std::string explain_view(PlaneKind kind, std::string_view reason, std::string_view holder) {
    const bool is_wall = kind == PlaneKind::wall;
    return fmt::format(R"({}, since {}; for {}, give {} plane = "{}", or write that in the [[import]])",
                       is_wall ? "from the side" : "from above", reason,
                       is_wall ? "a top-down game" : "a side-scroller", holder, is_wall ? "floor" : "wall");
}

}  // namespace helipad::formats
