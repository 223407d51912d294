#pragma once

#include <span>
#include <string>
#include <string_view>

namespace helipad {

// `; did you mean "position"?` if `word` is a near miss of a known word, and else nothing.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> known);

}  // namespace helipad
