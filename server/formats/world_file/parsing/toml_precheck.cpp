#include "server/formats/world_file/parsing/toml_precheck.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/world_file/parsing/limits.hpp"

namespace helipad::formats {
namespace {

// The position after the string that opens at `at`. One that is never closed takes the rest, as the parser stops there.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const bool multi_line = text.substr(at, 3) == std::string(3, quote);
    const std::string delimiter(multi_line ? 3 : 1, quote);
    for (at += delimiter.size(); at < text.size() && (multi_line || text[at] != '\n'); ++at) {
        // Quotes just before the closing three belong to the string.
        if (text.substr(at).starts_with(delimiter)) return multi_line ? text.find_first_not_of(quote, at) : at + 1;
        if (quote == '"' && text[at] == '\\') ++at;
    }
    return std::string_view::npos;
}

}  // namespace

void precheck_toml(std::string_view text, const std::filesystem::path& file) {
    std::size_t at = 0;
    const auto count = [&](std::size_t& counter, std::size_t limit, std::string_view what) {
        if (++counter <= limit) return;
        const auto line = 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n'));
        throw InputError(file, line, fmt::format("past the limit of {} {}", limit, what));
    };
    std::size_t dots = 0;  // in the current key or number
    std::size_t dotted_keys = 0;
    std::size_t values = 0;
    while (at < text.size()) {
        const char next = text[at];
        if (next == '.') count(dots, max_nesting - 1, "dots in one key");
        if (next == '=' && dots > 0) count(dotted_keys, max_dotted_keys, "dotted keys (a = { b = 1 } needs none)");
        if (next == '=' || next == ',' || next == '[' || next == '{') count(values, max_values, "values");
        if (next == '=' || next == ',' || next == '\n') dots = 0;
        if (next == '"' || next == '\'') {
            at = end_of_string(text, at);
        } else {
            at = next == '#' ? text.find('\n', at) : at + 1;
        }
    }
}

}  // namespace helipad::formats
