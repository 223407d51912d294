#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace helipad::formats {

inline constexpr std::size_t max_editor_json_depth = 128;
inline constexpr std::size_t max_editor_json_values = 3'000'000;

// Throws InputError for invalid JSON, or JSON that exceeds the limits. An array of 32-bit whole numbers under
// `packed_key` becomes a binary value of four bytes each, and counts as one value.
nlohmann::json parse_editor_json(std::string_view text, const std::filesystem::path& file,
                                 std::string_view packed_key = {});

// Compact. Empty for an empty object, as EditorKeys and `data` are.
std::string dump_editor_json(const nlohmann::json& object);

// Merges `over` into `base`, recursively.
void merge_json(nlohmann::json& base, const nlohmann::json& over);

// "follow.path" sets `path` in the object `follow`.
void set_dotted(nlohmann::json& object, std::string_view name, nlohmann::json value);

}  // namespace helipad::formats
