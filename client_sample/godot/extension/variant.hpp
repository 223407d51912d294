#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "client_sample/godot/extension/godot_api.hpp"
#include "core/client/helipad.h"

namespace helipad::godot {

// Owns a String, a StringName, an Array or a PackedByteArray.
class Builtin {
public:
    // `make` constructs it at the address that it is given.
    template <typename Make>
    Builtin(VariantType type, const Make& make) : type_(type) {
        make(get());
    }
    Builtin(const Builtin&) = delete;
    Builtin& operator=(const Builtin&) = delete;
    ~Builtin() { api.variant_get_ptr_destructor(type_)(get()); }

    [[nodiscard]] void* get() const { return static_cast<void*>(storage_.data()); }

private:
    VariantType type_;
    mutable std::array<void*, 2> storage_{};
};

Builtin string(const char* text);
Builtin string_name(const char* text);

// It has the layout of Godot's Transform3D.
struct Transform {
    std::array<std::array<float, 3>, 3> rows{};
    std::array<float, 3> origin{};

    static Transform of(HelipadVec3 position, HelipadQuat rotation);
    Transform operator*(const Transform& local) const;
};

// It has the layout of Godot's, in which all zero is null. A value of another type reads as zero or as empty.
class Variant {
public:
    Variant() = default;
    Variant(Variant&& other) noexcept : storage_(std::exchange(other.storage_, {})) {}
    Variant& operator=(Variant&& other) noexcept;
    ~Variant() {
        if (storage_[0] != 0) api.variant_destroy(this);
    }

    static Variant of_bool(bool value);
    static Variant of_int(std::int64_t value);
    static Variant of_float(double value);
    static Variant of_text(const char* text);
    static Variant of_vector(HelipadVec3 vector);
    static Variant of_transform(const Transform& transform);
    static Variant of_bytes(HelipadBytes bytes);
    // It moves the items.
    static Variant of_array(std::span<Variant> items);

    [[nodiscard]] bool is_null() const { return api.variant_get_type(this) == VariantType::nil; }
    // Of a float, an int or a bool.
    [[nodiscard]] double number() const;
    [[nodiscard]] std::uint32_t id() const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::vector<std::uint8_t> bytes() const;
    [[nodiscard]] Transform transform() const;
    [[nodiscard]] Variant copy() const;
    // Calls a method of a built-in type, with at most one argument.
    Variant call(const Builtin& method, const Variant* argument = nullptr) const;

private:
    static Variant from(VariantType type, const void* value);
    static Variant of_size(VariantType type, std::size_t size);
    [[nodiscard]] Builtin to_builtin(VariantType type) const;

    std::array<std::uint64_t, 3> storage_{};
};

}  // namespace helipad::godot
