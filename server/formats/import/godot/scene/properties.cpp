#include "server/formats/import/godot/scene/properties.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "core/base/input_error.hpp"

namespace helipad::formats::godot {
namespace {

// Far beyond any level, and small enough to multiply.
bool is_usable(double number) {
    return std::abs(number) < 1e15;
}

}  // namespace

double PropertyValue::number(double fallback) const {
    if (!*this) return fallback;
    if (!is(Variant::Type::number) || !is_usable(value->number)) fail("must be a finite number");
    return value->number;
}

int PropertyValue::integer(int fallback) const {
    const double result = number(fallback);
    if (result != std::floor(result) || std::abs(result) > 1e9) fail("must be a whole number, up to 1,000,000,000");
    return static_cast<int>(result);
}

bool PropertyValue::boolean(bool fallback) const {
    if (!*this) return fallback;
    if (!is(Variant::Type::boolean) && !is(Variant::Type::number)) fail("must be true or false");
    return value->number != 0;
}

std::string_view PropertyValue::text(std::string_view fallback) const {
    if (!*this) return fallback;
    if (is_call("NodePath") && value->items.size() == 1) return value->items[0].text;
    if (!is(Variant::Type::text)) fail("must be a string");
    return value->text;
}

Vec2 PropertyValue::vec2(Vec2 fallback) const {
    if (!*this) return fallback;
    const auto parts = exact_numbers(2);
    return {parts[0], parts[1]};
}

Vec3 PropertyValue::vec3(Vec3 fallback) const {
    if (!*this) return fallback;
    const auto parts = exact_numbers(3);
    return {parts[0], parts[1], parts[2]};
}

std::span<const double> PropertyValue::numbers(std::size_t stride) const {
    if (!*this || (is(Variant::Type::array) && value->items.empty())) return {};
    if (!is(Variant::Type::call) || !value->items.empty()) fail("must be a vector or a packed array of numbers");
    if (value->numbers.size() % stride != 0)
        fail(fmt::format("has {} numbers, which is no multiple of {}", value->numbers.size(), stride));
    if (!std::ranges::all_of(value->numbers, is_usable)) fail("must hold finite numbers");
    return value->numbers;
}

std::span<const double> PropertyValue::exact_numbers(std::size_t count) const {
    const auto parts = numbers(1);
    if (parts.size() != count) fail(fmt::format("must have {} numbers, not {}", count, parts.size()));
    return parts;
}

std::vector<Vec2> PropertyValue::points_2d() const {
    const auto coordinates = numbers(2);
    std::vector<Vec2> points;
    for (std::size_t i = 0; i < coordinates.size(); i += 2) points.push_back({coordinates[i], coordinates[i + 1]});
    return points;
}

std::vector<Vec3> PropertyValue::points_3d() const {
    const auto coordinates = numbers(3);
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < coordinates.size(); i += 3)
        points.push_back({coordinates[i], coordinates[i + 1], coordinates[i + 2]});
    return points;
}

std::vector<PropertyValue> PropertyValue::items() const {
    if (!*this) return {};
    if (!is(Variant::Type::array)) fail("must be an array");
    std::vector<PropertyValue> result;
    result.reserve(value->items.size());
    for (const Variant& item : value->items) result.push_back({&item, file, key});
    return result;
}

PropertyValue PropertyValue::entry(std::string_view name) const {
    if (!*this) return {};
    if (!is(Variant::Type::dictionary)) fail("must be a dictionary");
    for (std::size_t i = 0; i < value->items.size(); i += 2)
        if (value->items[i].text == name) return {&value->items[i + 1], file, key};
    return {};
}

void PropertyValue::fail(std::string_view message) const {
    throw InputError(file->path, value->line, fmt::format("{}: {}", key, message));
}

bool is_zero(PropertyValue property) {
    return !property || (property.value->number == 0 && property.value->items.empty() &&
                         std::ranges::all_of(property.value->numbers, [](double number) { return number == 0; }));
}

PropertyValue find_property(const VariantMap& values, std::string_view key, const ResourceFile& file) {
    const auto found = values.find(key);
    return found == values.end() ? PropertyValue{} : PropertyValue{&found->second, &file, found->first};
}

PropertyValue GodotObject::operator[](std::string_view key) const {
    for (const PropertyLayer& layer : std::views::reverse(layers))
        if (const PropertyValue field = find_property(layer.section->properties, key, *layer.file); field.value)
            return field;
    return {};
}

std::map<std::string_view, PropertyValue> GodotObject::with_prefix(std::string_view prefix) const {
    std::map<std::string_view, PropertyValue> fields;
    for (const PropertyLayer& layer : layers) {
        const VariantMap& values = layer.section->properties;
        for (auto next = values.lower_bound(prefix); next != values.end() && next->first.starts_with(prefix); ++next)
            fields[std::string_view(next->first).substr(prefix.size())] = {&next->second, layer.file, next->first};
    }
    return fields;
}

}  // namespace helipad::formats::godot
