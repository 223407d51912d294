#include "core/client/json/value_text.hpp"

#include <stdexcept>

#include "core/base/text.hpp"
#include "core/wire/message_json.hpp"

namespace helipad::client {
namespace {

bool fill_value(wire::Value& value, const nlohmann::json& json, int depth_left) {
    if (json.is_structured() && depth_left == 0) return false;
    if (json.is_object()) {
        auto& fields = *value.mutable_struct_value()->mutable_fields();
        for (const auto& [key, item] : json.get_ref<const nlohmann::json::object_t&>())
            if (!fill_value(fields[key], item, depth_left - 1)) return false;
    } else if (json.is_array()) {
        wire::ListValue& list = *value.mutable_list_value();
        for (const nlohmann::json& item : json)
            if (!fill_value(*list.add_values(), item, depth_left - 1)) return false;
    } else if (json.is_string()) {
        value.set_string_value(json.get_ref<const std::string&>());
    } else if (json.is_number()) {
        value.set_number_value(json.get<double>());
    } else if (json.is_boolean()) {
        value.set_bool_value(json.get<bool>());
    } else {
        value.set_null_value(wire::NULL_VALUE);
    }
    return true;
}

}  // namespace

std::string json_of(const wire::Value& value) {
    return wire::to_json(value);
}

std::optional<wire::Value> value_from_json(std::string_view text, int max_depth) {
    try {
        wire::Value value;
        if (!fill_value(value, nlohmann::json::parse(text), max_depth)) return std::nullopt;
        return value;
    } catch (const nlohmann::json::exception& error) {
        throw std::invalid_argument(printable(json_error_cause(error)));
    }
}

}  // namespace helipad::client
