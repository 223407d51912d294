#pragma once

#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "server/formats/import/level/level.hpp"

namespace helipad::formats {

// A JSON object of world-file keys; empty text has none. Throws InputError.
nlohmann::json parse_json_keys(const SourceLocation& source, std::string_view json);

}  // namespace helipad::formats
