#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// How a world file names the objects of a level: by name, path, pattern, group or scene.
namespace helipad::formats {

// Where in the editor's files something comes from.
struct SourceLocation {
    std::filesystem::path file;
    std::size_t line = 0;           // 0 where the format has none
    std::string place;              // the node's path from the root, or the groups, layer and object, joined by "/"
    std::vector<std::string> tags;  // such as "group:coins" and "scene:coin.tscn"
};

// From the weakest to the strongest.
enum class Match : std::uint8_t { none, pattern, name, place };

// Whether it may stand for more than one name.
bool is_pattern(std::string_view selector);
Match match_of(const std::string& selector, const std::string& name, const SourceLocation& source);

// In the world file's order.
template <typename Value>
using Selections = std::vector<std::pair<std::string, Value>>;

// The values whose selectors match, with the one that wins last.
template <typename Value>
std::vector<Value> all_selected(const Selections<Value>& selections, const std::string& name,
                                const SourceLocation& source) {
    std::vector<std::pair<Match, Value>> matches;
    for (const auto& [selector, value] : selections)
        if (const Match match = match_of(selector, name, source); match != Match::none)
            matches.emplace_back(match, value);
    std::ranges::stable_sort(matches, {}, &std::pair<Match, Value>::first);
    std::vector<Value> values;
    values.reserve(matches.size());
    for (const auto& match : matches) values.push_back(match.second);
    return values;
}

template <typename Value>
std::optional<Value> selected(const Selections<Value>& selections, const std::string& name,
                              const SourceLocation& source) {
    const std::vector<Value> values = all_selected(selections, name, source);
    return values.empty() ? std::nullopt : std::optional<Value>(values.back());
}

}  // namespace helipad::formats
