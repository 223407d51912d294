#include "server/formats/import/level/keywords.hpp"

#include <absl/strings/ascii.h>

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
           word == "player" || word == "start";
}

}  // namespace helipad::formats
