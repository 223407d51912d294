#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/vector.hpp"
#include "server/formats/import/godot/scene/parser.hpp"

namespace helipad::formats::godot {

struct ResourceFile {
    std::filesystem::path path;
    bool found = false;
    std::string error;  // why one that was found cannot be read, and what to do
    std::vector<FileSection> sections;
    std::map<std::string, const FileSection*> external, internal;  // resources, by id
    const FileSection* resource = nullptr;                         // the one that a .tres is about
    std::vector<const FileSection*> nodes;
    bool is_model = false;
    bool has_unread_script = false;     // a model that a script changes as Godot imports it
    bool has_unread_colliders = false;  // a model with an `error`
    std::map<std::string, const FileSection*, std::less<>> drawn_nodes;  // of a model, by path
};

// A value that may be absent or null, which is how Godot saves a default. Reading one of the wrong type, or a number
// that is not finite, throws InputError.
struct PropertyValue {
    const Variant* value = nullptr;
    const ResourceFile* file = nullptr;
    std::string_view key;

    explicit operator bool() const { return value != nullptr && value->type != Variant::Type::nil; }
    [[nodiscard]] bool is(Variant::Type type) const { return value != nullptr && value->type == type; }
    [[nodiscard]] bool is_call(std::string_view name) const { return is(Variant::Type::call) && value->text == name; }

    [[nodiscard]] double number(double fallback) const;
    [[nodiscard]] int integer(int fallback) const;
    [[nodiscard]] bool boolean(bool fallback) const;
    // Also reads a NodePath.
    [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;
    [[nodiscard]] Vec2 vec2(Vec2 fallback = {}) const;
    [[nodiscard]] Vec3 vec3(Vec3 fallback = {}) const;
    // The numbers of a packed array, whose count must be a multiple of `stride`.
    [[nodiscard]] std::span<const double> numbers(std::size_t stride) const;
    // The numbers of a vector or transform, which must be present.
    [[nodiscard]] std::span<const double> exact_numbers(std::size_t count) const;
    [[nodiscard]] std::vector<Vec2> points_2d() const;
    [[nodiscard]] std::vector<Vec3> points_3d() const;
    [[nodiscard]] std::vector<PropertyValue> items() const;
    // Looks up a key in a dictionary.
    [[nodiscard]] PropertyValue entry(std::string_view name) const;

    [[noreturn]] void fail(std::string_view message) const;
};

// Whether it is absent, false, zero or a vector of zeros.
bool is_zero(PropertyValue property);
PropertyValue find_property(const VariantMap& values, std::string_view key, const ResourceFile& file);

// The class and properties of a node or a resource. Each scene that instances or inherits a node may override them.
struct GodotObject {
    struct PropertyLayer {
        const ResourceFile* file;
        const FileSection* section;
    };

    std::string_view type;  // Godot's class; empty if unknown
    std::vector<PropertyLayer> layers;

    PropertyValue operator[](std::string_view key) const;
    // The result is keyed by what follows the prefix.
    [[nodiscard]] std::map<std::string_view, PropertyValue> with_prefix(std::string_view prefix) const;
};

}  // namespace helipad::formats::godot
