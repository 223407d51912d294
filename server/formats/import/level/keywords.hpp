#pragma once

#include <string>
#include <string_view>

#include "core/math/plane.hpp"

namespace helipad::formats {

std::string lower_case(std::string_view text);

// In lower case, without spaces, hyphens and underscores: "One-Way" and "one_way" are the same word.
std::string normalized_word(std::string_view text);

// Whether a class or a name, such as "Player Start" or "spawn_2", marks where players begin.
bool is_spawn_point_name(std::string_view text);

// For ImportedLevel::plane_reason. `holder` is such as "the map the property".
std::string explain_view(PlaneKind kind, std::string_view reason, std::string_view holder);

}  // namespace helipad::formats
