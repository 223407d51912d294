#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace helipad::testing {

// One of our parsers, with the code that uses its result.
struct FuzzTarget {
    std::string_view name;
    // Inputs that it accepts.
    std::vector<std::string> (*seeds)();
    // False if it rejected the input cleanly. A crash, a hang or an exception is a bug.
    bool (*run)(std::string_view input);
};

std::vector<FuzzTarget> file_targets();
std::vector<FuzzTarget> storage_targets();
std::vector<FuzzTarget> wire_targets();

inline std::vector<FuzzTarget> fuzz_targets() {
    std::vector<FuzzTarget> all;
    for (const auto& group : {file_targets(), storage_targets(), wire_targets()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

// An input that stands for several messages or blocks has this between them.
inline constexpr std::string_view part_separator = "\n<|>\n";

inline std::vector<std::string_view> split_parts(std::string_view input) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; end != std::string_view::npos;
         input.remove_prefix(std::min(input.size(), end + part_separator.size()))) {
        end = input.find(part_separator);
        pieces.push_back(input.substr(0, end));
    }
    return pieces;
}

inline std::string join_parts(const std::vector<std::string>& pieces) {
    std::string input;
    for (const std::string& piece : pieces) input.append(&piece == pieces.data() ? "" : part_separator).append(piece);
    return input;
}

}  // namespace helipad::testing
