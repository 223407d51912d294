#include "server/formats/import/level/selectors.hpp"

#include <fnmatch.h>

namespace helipad::formats {

bool is_pattern(std::string_view selector) {
    return selector.find_first_of("*?[") != std::string_view::npos || selector.starts_with("group:") ||
           selector.starts_with("scene:");
}

Match match_of(const std::string& selector, const std::string& name, const SourceLocation& source) {
    if (selector == source.place) return Match::place;
    if (selector == name) return Match::name;
    if (!is_pattern(selector)) return Match::none;
    const auto fits = [&](const std::string& text) { return fnmatch(selector.c_str(), text.c_str(), 0) == 0; };
    const bool is_tag = selector.starts_with("group:") || selector.starts_with("scene:");
    return (is_tag ? std::ranges::any_of(source.tags, fits) : fits(name) || fits(source.place)) ? Match::pattern
                                                                                                : Match::none;
}

}  // namespace helipad::formats
