#pragma once

#include <cmath>
#include <cstdint>

#include <nlohmann/json.hpp>

namespace helipad::protocol {

inline constexpr double largest_exact_integer = 9007199254740992.0;

// A google.protobuf.Value, of either codec, as the JSON that it stands for.
template <typename Value>
nlohmann::json plain_json(const Value& value) {
    switch (value.kind_case()) {
        case Value::kNumberValue: {
            const double number = value.number_value();
            const bool whole = number == std::trunc(number) && std::abs(number) <= largest_exact_integer;
            return whole ? nlohmann::json(static_cast<std::int64_t>(number)) : nlohmann::json(number);
        }
        case Value::kStringValue:
            return value.string_value();
        case Value::kBoolValue:
            return value.bool_value();
        case Value::kStructValue: {
            nlohmann::json object = nlohmann::json::object();
            for (const auto& [key, item] : value.struct_value().fields()) object[key] = plain_json(item);
            return object;
        }
        case Value::kListValue: {
            nlohmann::json list = nlohmann::json::array();
            for (const Value& item : value.list_value().values()) list.push_back(plain_json(item));
            return list;
        }
        default:
            return nullptr;
    }
}

}  // namespace helipad::protocol
