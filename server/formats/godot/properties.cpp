#include "server/formats/godot/properties.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "protocol/input_error.hpp"

namespace helipad::formats::godot {
namespace {

// Far beyond any level, and small enough to multiply.
bool is_usable(double number) {
    return std::abs(number) < 1e15;
}

}  // namespace

double Field::number(double fallback) const {
    if (!*this) return fallback;
    if (!is(Value::Type::number) || !is_usable(value->number)) fail("must be a finite number");
    return value->number;
}

int Field::whole(int fallback) const {
    const double result = number(fallback);
    if (result != std::floor(result) || std::abs(result) > 1e9) fail("must be a whole number, up to 1,000,000,000");
    return static_cast<int>(result);
}

bool Field::flag(bool fallback) const {
    if (!*this) return fallback;
    if (!is(Value::Type::boolean) && !is(Value::Type::number)) fail("must be true or false");
    return value->number != 0;
}

std::string_view Field::text(std::string_view fallback) const {
    if (!*this) return fallback;
    if (is_call("NodePath") && value->items.size() == 1) return value->items[0].text;
    if (!is(Value::Type::text)) fail("must be a string");
    return value->text;
}

Vec2 Field::vec2(Vec2 fallback) const {
    if (!*this) return fallback;
    const auto parts = exactly(2);
    return {parts[0], parts[1]};
}

Vec3 Field::vec3(Vec3 fallback) const {
    if (!*this) return fallback;
    const auto parts = exactly(3);
    return {parts[0], parts[1], parts[2]};
}

std::span<const double> Field::numbers(std::size_t stride) const {
    if (!*this || (is(Value::Type::array) && value->items.empty())) return {};
    if (!is(Value::Type::call) || !value->items.empty()) fail("must be a vector or a packed array of numbers");
    if (value->numbers.size() % stride != 0)
        fail(fmt::format("has {} numbers, which is no multiple of {}", value->numbers.size(), stride));
    if (!std::ranges::all_of(value->numbers, is_usable)) fail("must hold finite numbers");
    return value->numbers;
}

std::span<const double> Field::exactly(std::size_t count) const {
    const auto parts = numbers(1);
    if (parts.size() != count) fail(fmt::format("must have {} numbers, not {}", count, parts.size()));
    return parts;
}

std::vector<Vec2> Field::points_2d() const {
    const auto flat = numbers(2);
    std::vector<Vec2> points;
    for (std::size_t i = 0; i < flat.size(); i += 2) points.push_back({flat[i], flat[i + 1]});
    return points;
}

std::vector<Vec3> Field::points_3d() const {
    const auto flat = numbers(3);
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < flat.size(); i += 3) points.push_back({flat[i], flat[i + 1], flat[i + 2]});
    return points;
}

std::vector<Field> Field::items() const {
    if (!*this) return {};
    if (!is(Value::Type::array)) fail("must be an array");
    std::vector<Field> result;
    result.reserve(value->items.size());
    for (const Value& item : value->items) result.push_back({&item, file, key});
    return result;
}

Field Field::entry(std::string_view name) const {
    if (!*this) return {};
    if (!is(Value::Type::dictionary)) fail("must be a dictionary");
    for (std::size_t i = 0; i < value->items.size(); i += 2)
        if (value->items[i].text == name) return {&value->items[i + 1], file, key};
    return {};
}

void Field::fail(std::string_view message) const {
    throw InputError(file->path, value->line, fmt::format("{}: {}", key, message));
}

Field field_in(const Values& values, std::string_view key, const File& file) {
    const auto found = values.find(key);
    return found == values.end() ? Field{} : Field{&found->second, &file, found->first};
}

Field Properties::operator[](std::string_view key) const {
    for (const Layer& layer : std::views::reverse(layers))
        if (const Field field = field_in(layer.section->properties, key, *layer.file); field.value) return field;
    return {};
}

std::map<std::string_view, Field> Properties::under(std::string_view prefix) const {
    std::map<std::string_view, Field> fields;
    for (const Layer& layer : layers) {
        const Values& values = layer.section->properties;
        for (auto next = values.lower_bound(prefix); next != values.end() && next->first.starts_with(prefix); ++next)
            fields[std::string_view(next->first).substr(prefix.size())] = {&next->second, layer.file, next->first};
    }
    return fields;
}

}  // namespace helipad::formats::godot
