#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace helipad::net {

// The items of a list such as "gzip, br", without the blanks around them, and without empty ones.
inline std::vector<std::string_view> split_list(std::string_view list, char separator = ',') {
    constexpr std::string_view blanks = " \t";
    std::vector<std::string_view> items;
    while (!list.empty()) {
        const std::string_view item = list.substr(0, list.find(separator));
        list.remove_prefix(std::min(item.size() + 1, list.size()));
        const std::size_t first = item.find_first_not_of(blanks);
        if (first != std::string_view::npos)
            items.push_back(item.substr(first, item.find_last_not_of(blanks) + 1 - first));
    }
    return items;
}

}  // namespace helipad::net
