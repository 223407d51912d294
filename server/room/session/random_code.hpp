#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace helipad::room {

// At most 12 letters and digits, without 0, O, 1, I and L, which are misread.
inline std::string random_code(std::uint64_t bits, std::size_t length) {
    constexpr std::string_view letters = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";
    std::string code;
    for (; code.size() < length; bits /= letters.size()) code += letters[bits % letters.size()];
    return code;
}

}  // namespace helipad::room
