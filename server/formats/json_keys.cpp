#include "server/formats/json_keys.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "protocol/input_error.hpp"
#include "protocol/text.hpp"
#include "server/formats/limits.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {
namespace {

bool nests_deeper(const nlohmann::json& json, std::size_t levels) {
    if (!json.is_structured()) return false;
    return levels == 0 || std::ranges::any_of(json, [&](const auto& item) { return nests_deeper(item, levels - 1); });
}

}  // namespace

nlohmann::json parse_keys(const Source& source, std::string_view json) {
    if (json.empty()) return nlohmann::json::object();
    nlohmann::json keys;
    try {
        keys = nlohmann::json::parse(json);
    } catch (const nlohmann::json::exception& error) {
        fail_at(source, fmt::format("not valid JSON: {:.200}", protocol::json_error_cause(error)));
    }
    if (!keys.is_object()) fail_at(source, R"(must be a JSON object, such as {"kind": "crate"})");
    if (nests_deeper(keys, max_nesting)) fail_at(source, fmt::format("nests past the limit of {}", max_nesting));
    return keys;
}

void fail_at(const Source& source, std::string_view why) {
    throw InputError(source.file, source.line, about_place(source.place, why));
}

}  // namespace helipad::formats
