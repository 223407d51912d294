#include "server/formats/import/godot/scene/metadata.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include <fmt/format.h>

namespace helipad::formats::godot {
namespace {

Json json_number(double number) {
    if (!std::isfinite(number)) return fmt::format("{}", number);
    if (number == std::floor(number) && std::abs(number) <= 0x1p53) return static_cast<std::int64_t>(number);
    return number;
}

Json json_numbers(const Variant& call) {
    const auto& numbers = call.numbers;
    if (call.text == "Color" && numbers.size() >= 3) {
        const auto byte = [&](std::size_t i) {
            return numbers[i] > 0 ? std::lround(std::min(numbers[i], 1.0) * 255) : 0;
        };
        return fmt::format("#{:02x}{:02x}{:02x}", byte(0), byte(1), byte(2));
    }
    const std::size_t stride = call.text == "PackedVector2Array" ? 2 : call.text == "PackedVector3Array" ? 3 : 1;
    Json list = Json::array();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (stride > 1 && i % stride == 0) list.push_back(Json::array());
        (stride > 1 ? list.back() : list).push_back(json_number(numbers[i]));
    }
    return list;
}

Json json_object(ImportContext& context, const GodotNode& node, const Variant& dictionary) {
    const auto& items = dictionary.items;
    Json result = Json::object();
    for (std::size_t i = 0; i < items.size(); i += 2) {
        const Json key = json_of(context, node, items[i]);
        if (items[i].type == Variant::Type::dictionary || items[i].type == Variant::Type::array) continue;
        Json item = json_of(context, node, items[i + 1]);
        if (!item.is_null()) result[key.is_string() ? key.get<std::string>() : key.dump()] = std::move(item);
    }
    return result;
}

}  // namespace

Json json_of(ImportContext& context, const GodotNode& node, const Variant& value) {
    context.count_bytes(node, 64 + sizeof(Json) * (value.numbers.size() + value.text.size()));
    Json result = Json::array();
    switch (value.type) {
        case Variant::Type::nil:
            return nullptr;
        case Variant::Type::boolean:
            return value.number != 0;
        case Variant::Type::number:
            return json_number(value.number);
        case Variant::Type::text:
            return value.text;
        case Variant::Type::bytes:
            for (const char byte : value.text) result.push_back(static_cast<unsigned char>(byte));
            return result;
        case Variant::Type::dictionary:
            return json_object(context, node, value);
        case Variant::Type::call:
            if (value.text.ends_with("Resource") || value.text == "Object") return nullptr;
            if (value.text == "NodePath" && value.items.size() == 1) return json_of(context, node, value.items[0]);
            if (value.items.empty()) return json_numbers(value);
            break;
        case Variant::Type::array:
            break;
    }
    for (const Variant& each : value.items)
        if (Json item = json_of(context, node, each); !item.is_null()) result.push_back(std::move(item));
    return result;
}

Json metadata_of(ImportContext& context, const GodotNode& node) {
    Json keys = Json::object();
    for (const auto& [key, field] : node.with_prefix("metadata/")) {
        context.count_bytes(node, 64 + key.size());
        if (key.starts_with('_') || !field || (key == "skip" && field.is(Variant::Type::boolean))) continue;
        Json value = json_of(context, node, *field.value);
        if (value.is_null())
            context.note(node, fmt::format("its metadata \"{}\" is an object of Godot's, which has no JSON form", key));
        else
            keys[std::string(key)] = std::move(value);
    }
    return keys;
}

EditorKeys to_editor_keys(const Json& object) {
    return object.empty() ? EditorKeys{} : object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace helipad::formats::godot
