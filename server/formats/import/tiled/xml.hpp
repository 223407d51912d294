#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace helipad::formats::tiled {

// A map, tileset or template in the layout of Tiled's JSON, so that one reader serves both. Attributes stay text, and
// each element also has its "line". `text` is as decode_text gives it. Throws InputError.
nlohmann::json xml_as_json(std::string text, const std::filesystem::path& file);

}  // namespace helipad::formats::tiled
