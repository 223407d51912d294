#include "client_sample/godot/extension/variant.hpp"

#include <algorithm>

namespace helipad::godot {

Builtin string(const char* text) {
    return {VariantType::string, [&](void* place) { api.string_new_with_utf8_chars(place, text); }};
}

Builtin string_name(const char* text) {
    return {VariantType::string_name, [&](void* place) { api.string_name_new_with_utf8_chars(place, text); }};
}

Transform Transform::of(HelipadVec3 position, HelipadQuat rotation) {
    const auto floats = [](double x, double y, double z) {
        return std::array{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    };
    const auto [x, y, z, w] = rotation;
    return {{floats(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
             floats(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
             floats(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y))},
            floats(position.x, position.y, position.z)};
}

Transform Transform::operator*(const Transform& local) const {
    Transform result{.origin = origin};
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t k = 0; k < 3; ++k) {
            result.origin[row] += rows[row][k] * local.origin[k];
            for (std::size_t column = 0; column < 3; ++column)
                result.rows[row][column] += rows[row][k] * local.rows[k][column];
        }
    }
    return result;
}

Variant& Variant::operator=(Variant&& other) noexcept {
    std::swap(storage_, other.storage_);
    return *this;
}

Variant Variant::from(VariantType type, const void* value) {
    Variant variant;
    api.get_variant_from_type_constructor(type)(&variant, value);
    return variant;
}

Variant Variant::of_bool(bool value) {
    return from(VariantType::boolean, &value);
}

Variant Variant::of_int(std::int64_t value) {
    return from(VariantType::integer, &value);
}

Variant Variant::of_float(double value) {
    return from(VariantType::real, &value);
}

Variant Variant::of_text(const char* text) {
    return from(VariantType::string, string(text).get());
}

Variant Variant::of_vector(HelipadVec3 vector) {
    const std::array floats{static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
    return from(VariantType::vector3, floats.data());
}

Variant Variant::of_transform(const Transform& transform) {
    return from(VariantType::transform3d, &transform);
}

Variant Variant::of_size(VariantType type, std::size_t size) {
    Variant list;
    CallError error;
    api.variant_construct(type, &list, nullptr, 0, &error);
    if (size == 0) return list;
    const Variant count = of_int(static_cast<std::int64_t>(size));
    list.call(string_name("resize"), &count);
    return list;
}

Variant Variant::of_bytes(HelipadBytes bytes) {
    const Builtin array = of_size(VariantType::bytes, bytes.size).to_builtin(VariantType::bytes);
    if (bytes.size > 0) std::copy_n(bytes.data, bytes.size, api.packed_byte_array_operator_index(array.get(), 0));
    return from(VariantType::bytes, array.get());
}

Variant Variant::of_array(std::span<Variant> items) {
    Variant array = of_size(VariantType::array, items.size());
    // It shares its items with the variant.
    const Builtin shared = array.to_builtin(VariantType::array);
    std::int64_t index = 0;
    for (Variant& item : items)
        *static_cast<Variant*>(api.array_operator_index(shared.get(), index++)) = std::move(item);
    return array;
}

Builtin Variant::to_builtin(VariantType type) const {
    return {type, [&](void* place) { api.get_variant_to_type_constructor(type)(place, this); }};
}

double Variant::number() const {
    const VariantType type = api.variant_get_type(this);
    const auto read = [&]<typename Number>(Number value) {
        api.get_variant_to_type_constructor(type)(&value, this);
        return static_cast<double>(value);
    };
    if (type == VariantType::boolean) return read(std::uint8_t{});
    if (type == VariantType::integer) return read(std::int64_t{});
    return type == VariantType::real ? read(0.0) : 0;
}

std::uint32_t Variant::id() const {
    const double value = number();
    return value >= 0 && value <= UINT32_MAX ? static_cast<std::uint32_t>(value) : UINT32_MAX;
}

std::string Variant::text() const {
    if (api.variant_get_type(this) != VariantType::string) return {};
    const Builtin value = to_builtin(VariantType::string);
    const std::int64_t size = api.string_to_utf8_chars(value.get(), nullptr, 0);
    std::string text(static_cast<std::size_t>(size), '\0');
    api.string_to_utf8_chars(value.get(), text.data(), size);
    return text;
}

std::vector<std::uint8_t> Variant::bytes() const {
    if (api.variant_get_type(this) != VariantType::bytes) return {};
    const Variant size = call(string_name("size"));
    if (size.id() == 0) return {};
    const Builtin array = to_builtin(VariantType::bytes);
    const std::uint8_t* const first = api.packed_byte_array_operator_index(array.get(), 0);
    return {first, first + size.id()};
}

Transform Variant::transform() const {
    Transform value;
    if (api.variant_get_type(this) == VariantType::transform3d)
        api.get_variant_to_type_constructor(VariantType::transform3d)(&value, this);
    return value;
}

Variant Variant::copy() const {
    Variant result;
    api.variant_new_copy(&result, this);
    return result;
}

Variant Variant::call(const Builtin& method, const Variant* argument) const {
    const void* const arguments = argument;
    Variant result;
    CallError error;
    api.variant_call(this, method.get(), &arguments, argument != nullptr ? 1 : 0, &result, &error);
    return result;
}

}  // namespace helipad::godot
