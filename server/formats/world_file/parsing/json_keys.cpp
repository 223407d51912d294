#include "server/formats/world_file/parsing/json_keys.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "server/formats/world_file/parsing/limits.hpp"

namespace helipad::formats {
namespace {

bool nests_deeper(const nlohmann::json& json, std::size_t levels) {
    if (!json.is_structured()) return false;
    return levels == 0 || std::ranges::any_of(json, [&](const auto& item) { return nests_deeper(item, levels - 1); });
}

}  // namespace

nlohmann::json parse_json_keys(const SourceLocation& source, std::string_view json) {
    if (json.empty()) return nlohmann::json::object();
    nlohmann::json keys;
    try {
        keys = nlohmann::json::parse(json);
    } catch (const nlohmann::json::exception& error) {
        fail_at(source, fmt::format("not valid JSON: {:.200}", json_error_cause(error)));
    }
    if (!keys.is_object()) fail_at(source, R"(must be a JSON object, such as {"kind": "crate"})");
    if (nests_deeper(keys, max_nesting)) fail_at(source, fmt::format("nests past the limit of {}", max_nesting));
    return keys;
}

}  // namespace helipad::formats
