#include "server/formats/import/tiled/properties.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "core/base/little_endian.hpp"
#include "server/formats/import/level/editor_file.hpp"
#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/level/keywords.hpp"

namespace helipad::formats::tiled {
namespace {

using nlohmann::json;

std::optional<bool> as_boolean(const json& value) {
    if (value.is_boolean()) return value.get<bool>();
    const json word = value.is_string() ? json(normalized_word(value.get<std::string>())) : value;
    if (word == "true" || word == "1" || word == 1) return true;
    if (word == "false" || word == "0" || word == 0) return false;
    return std::nullopt;
}

json reference_to(double id) {
    return id >= 1 && id < 1e15 ? json::binary({}, static_cast<std::uint64_t>(id)) : json();
}

// JSON gives the members of a class no types. An array that the parser took for cells is unpacked again.
json untyped(const json& value) {
    json result = value.is_object() ? json::object() : json::array();
    if (value.is_binary()) {
        const std::string bytes(value.get_binary().begin(), value.get_binary().end());
        for (std::size_t i = 0; i < bytes.size(); i += 4) result.push_back(uint32_at(bytes, i));
    } else if (value.is_object()) {
        for (const auto& [name, member] : value.items()) set_dotted(result, name, untyped(member));
    } else if (value.is_array()) {
        for (const json& item : value) result.push_back(untyped(item));
    } else {
        result = value;
    }
    return result;
}

json numeric_value(const json& value, const std::string& type, const ElementReader& property) {
    const std::optional<double> number = as_number(value);
    if (!number)
        fail_at(property.source(), fmt::format("the {} property \"{}\" holds no number", type, property.text("name")));
    if (type == "object") return reference_to(*number);
    const bool whole = *number == std::floor(*number) && std::abs(*number) < 1e15;
    return whole ? json(static_cast<std::int64_t>(*number)) : json(*number);
}

Properties members_of(const ElementReader& holder, std::string_view key, const std::filesystem::path& folder);

// Null for a file or object that was left unset.
json typed_value(const ElementReader& property, const std::filesystem::path& folder) {
    const std::string type = property.text("type");
    const json* value = property.find("value");
    if (value == nullptr) return {};
    if (type == "int" || type == "float" || type == "object") return numeric_value(*value, type, property);
    if (type == "bool") return as_boolean(*value).value_or(false);
    if (type == "file")
        return property.text("value").empty() ? json() : json(property.path("value", folder).generic_string());
    if (type == "class") return value->is_string() ? json::object() : members_of(property, "value", folder);
    if (type != "list") return untyped(*value);
    json items = json::array();
    if (!value->is_array()) return items;
    for (const json& item : *value)
        items.push_back(item.is_object() ? typed_value(property.child(item), folder) : untyped(item));
    return items;
}

Properties members_of(const ElementReader& holder, std::string_view key, const std::filesystem::path& folder) {
    const json* members = holder.find(key);
    if (members != nullptr && members->is_object()) return untyped(*members);
    Properties properties = Properties::object();
    for (const json& member : holder.list(key)) {
        const ElementReader property = holder.child(member);
        json value = typed_value(property, folder);
        if (!value.is_null()) set_dotted(properties, property.text("name"), std::move(value));
    }
    return properties;
}

// Tiled's colours start with their alpha, and are empty while unset.
void normalize_color(Properties& properties) {
    const auto color = properties.find("color");
    if (color == properties.end() || !color->is_string()) return;
    auto& text = color->get_ref<std::string&>();
    if (text.size() == 9 && text.starts_with('#')) text.erase(1, 2);
    if (text.empty()) properties.erase(color);
}

// Before lists, Tiled could hold a vector only as text or as a class.
void normalize_vector(Properties& properties, const char* key) {
    const auto vector = properties.find(key);
    if (vector == properties.end()) return;
    if (vector->is_string() && vector->get_ref<const std::string&>().size() < 4096) {
        const auto shallow = [](int depth, json::parse_event_t, json&) { return depth <= 2; };
        json parsed = json::parse(vector->get_ref<const std::string&>(), shallow, false);
        if (parsed.is_array()) *vector = std::move(parsed);
    } else if (vector->contains("x") || vector->contains("y") || vector->contains("z")) {
        *vector = json::array({vector->value("x", json(0)), vector->value("y", json(0)), vector->value("z", json(0))});
    }
}

void normalize_reference(Properties& properties, const char* table, const char* key) {
    if (!properties.contains(table) || !properties[table].contains(key)) return;
    json& value = properties[table][key];
    if (value.is_number_integer()) value = reference_to(value.get<double>());
    if (value.is_null()) properties[table].erase(key);
}

}  // namespace

Properties read_properties(const ElementReader& element, const std::filesystem::path& folder) {
    Properties properties = members_of(element, "properties", folder);
    if (properties.empty()) return properties;
    normalize_color(properties);
    for (const char* key : {"velocity", "spin", "seats"}) normalize_vector(properties, key);
    normalize_reference(properties, "follow", "path");
    normalize_reference(properties, "face_movement", "source");
    return properties;
}

std::size_t approximate_bytes(const Properties& properties) {
    if (properties.is_string()) return properties.get_ref<const std::string&>().size();
    std::size_t weight = 0;
    if (!properties.is_structured()) return weight;
    for (const auto& [name, value] : properties.items()) weight += 64 + name.size() + approximate_bytes(value);
    return weight;
}

void for_each_reference(Properties& properties, const std::function<void(Properties&, std::uint64_t)>& visit) {
    if (properties.is_binary()) {
        visit(properties, properties.get_binary().subtype());
    } else if (properties.is_structured()) {
        for (Properties& value : properties) for_each_reference(value, visit);
    }
}

CollisionFlags CollisionFlags::with_defaults(const CollisionFlags& other) const {
    return {solid ? solid : other.solid, climbable ? climbable : other.climbable, one_way ? one_way : other.one_way};
}

CollisionFlags take_collision_flags(Properties& properties, const std::string& class_name) {
    CollisionFlags flags;
    const auto flag_named = [&](const std::string& word) -> std::optional<bool>* {
        if (word == "solid" || word == "collides") return &flags.solid;
        if (word == "oneway") return &flags.one_way;
        return word == "climbable" ? &flags.climbable : nullptr;
    };
    const std::string class_word = normalized_word(class_name);
    if (auto* flag = flag_named(class_word == "ladder" ? "climbable" : class_word)) *flag = true;
    for (auto property = properties.begin(); property != properties.end();) {
        std::optional<bool>* flag = flag_named(normalized_word(property.key()));
        const std::optional<bool> flag_value = flag == nullptr ? std::nullopt : as_boolean(*property);
        if (flag_value) *flag = flag_value;
        property = flag_value ? properties.erase(property) : std::next(property);
    }
    return flags;
}

}  // namespace helipad::formats::tiled
