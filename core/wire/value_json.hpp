#pragma once

#include <cmath>
#include <cstdint>

#include <nlohmann/json.hpp>

namespace helipad::protocol {

inline constexpr double largest_exact_integer = 9007199254740992.0;

// A google.protobuf.Value, of either codec, as the JSON that it stands for.
template <typename Value>
nlohmann::json plain_json(const Value& value);

// The same for a google.protobuf.Struct.
template <typename Struct>
nlohmann::json plain_json_object(const Struct& members) {
    nlohmann::json object = nlohmann::json::object();
    for (const auto& [key, item] : members.fields()) object[key] = plain_json(item);
    return object;
}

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
        case Value::kStructValue:
            return plain_json_object(value.struct_value());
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
