#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace helipad::testing {

// A parser of ours, and what becomes of its result.
struct FuzzTarget {
    std::string_view name;
    // Inputs that it accepts.
    std::vector<std::string> (*seeds)();
    // False if it refused the input in good order. To crash, hang or throw is a finding.
    bool (*run)(std::string_view input);
};

std::vector<FuzzTarget> file_targets();
std::vector<FuzzTarget> stored_targets();
std::vector<FuzzTarget> wire_targets();

inline std::vector<FuzzTarget> fuzz_targets() {
    std::vector<FuzzTarget> all;
    for (const auto& group : {file_targets(), stored_targets(), wire_targets()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

// An input that stands for several messages or blocks has this between them.
inline constexpr std::string_view piece_mark = "\n<|>\n";

inline std::vector<std::string_view> pieces_of(std::string_view input) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; end != std::string_view::npos;
         input.remove_prefix(std::min(input.size(), end + piece_mark.size()))) {
        end = input.find(piece_mark);
        pieces.push_back(input.substr(0, end));
    }
    return pieces;
}

inline std::string joined(const std::vector<std::string>& pieces) {
    std::string input;
    for (const std::string& piece : pieces) input.append(&piece == pieces.data() ? "" : piece_mark).append(piece);
    return input;
}

}  // namespace helipad::testing
