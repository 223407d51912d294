#include "core/base/spelling.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <numeric>
#include <optional>
#include <utility>

#include <fmt/format.h>

namespace helipad {
namespace {

constexpr std::size_t max_word_bytes = 64;

// In lower case, and with one separator for all.
std::string fold_for_matching(std::string_view word) {
    std::string result(word.substr(0, max_word_bytes));
    for (char& letter : result) {
        const auto byte = static_cast<unsigned char>(letter);
        letter = std::ispunct(byte) != 0 || letter == ' ' ? '_' : static_cast<char>(std::tolower(byte));
    }
    return result;
}

// Letters added, dropped, changed, or swapped with a neighbour. Neither word may be longer than max_word_bytes.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::array<std::size_t, max_word_bytes + 1> before{};
    std::array<std::size_t, max_word_bytes + 1> above{};
    std::array<std::size_t, max_word_bytes + 1> row{};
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

// True for "speed" in "walk_speed", but not for "parent" in "transparent".
bool is_word_of(std::string_view part, std::string_view whole) {
    return fmt::format("_{}_", whole).find(fmt::format("_{}_", part)) != std::string::npos;
}

// Lower is closer. Nothing unless it is a near miss. A part, such as "pos" for "position", ranks between one typo and
// two.
std::optional<std::pair<std::size_t, std::size_t>> match_distance(std::string_view typed, std::string_view known) {
    constexpr std::size_t letters_per_typo = 4;
    constexpr std::size_t shortest_part = 3;
    const std::size_t edits = edit_distance(typed, known);
    const auto [shorter, longer] = std::minmax({typed.size(), known.size()});
    if (shorter >= shortest_part && (known.starts_with(typed) || is_word_of(typed, known) || is_word_of(known, typed)))
        return std::pair(std::min<std::size_t>(2 * edits, 3), edits);
    if (edits >= shorter) return std::nullopt;
    // Two typos can make another word, as "location" of "rotation", but seldom one with the same first letter.
    const std::size_t allowed =
        typed.front() == known.front() ? std::max<std::size_t>(1, longer / letters_per_typo) : 1;
    return edits <= allowed ? std::optional(std::pair(2 * edits, edits)) : std::nullopt;
}

}  // namespace

std::string did_you_mean(std::string_view word, std::span<const std::string_view> known) {
    const std::string typed = fold_for_matching(word);
    std::string_view nearest;
    std::optional<std::pair<std::size_t, std::size_t>> least;
    for (const std::string_view candidate : known) {
        const auto score = match_distance(typed, fold_for_matching(candidate));
        if (!score || (least && score >= least)) continue;
        least = score;
        nearest = candidate;
    }
    return least ? fmt::format("; did you mean \"{}\"?", nearest) : "";
}

}  // namespace helipad
