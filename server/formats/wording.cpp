#include "server/formats/wording.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>

namespace helipad::formats {
namespace {

constexpr std::size_t longest_word = 64;

// Letters added, dropped, changed, or swapped with a neighbour. Neither word may be longer than longest_word.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::array<std::size_t, longest_word + 1> before{};
    std::array<std::size_t, longest_word + 1> above{};
    std::array<std::size_t, longest_word + 1> row{};
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], before[j - 2] + 1);
        }
    }
    return row[b.size()];
}

// A part of a word, such as "pos" for "position", is nearer than any word that is two slips away.
std::pair<std::size_t, std::size_t> remoteness(std::string_view a, std::string_view b) {
    const std::size_t edits = edit_distance(a, b);
    const bool part = std::min(a.size(), b.size()) >= 3 &&
                      (a.find(b) != std::string_view::npos || b.find(a) != std::string_view::npos);
    return {part ? std::min<std::size_t>(2 * edits, 3) : 2 * edits, edits};
}

}  // namespace

std::string in_quotes(std::string_view text) {
    if (text.size() <= longest_word) return fmt::format("\"{}\"", text);
    std::size_t end = longest_word;
    while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) --end;  // not within a character
    return fmt::format("\"{}...\"", text.substr(0, end));
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
    const std::string wanted = lower_case(word.substr(0, longest_word));
    std::string_view nearest;
    std::pair<std::size_t, std::size_t> least{std::numeric_limits<std::size_t>::max(), 0};
    for (const std::string_view candidate : known) {
        const auto score = remoteness(wanted, lower_case(candidate.substr(0, longest_word)));
        if (score >= least) continue;
        least = score;
        nearest = candidate;
    }
    return nearest;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string about_place(std::string_view place, std::string_view message) {
    return place.empty() ? std::string(message) : fmt::format("{}: {}", place, message);
}

}  // namespace helipad::formats
