#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/godot/parser.hpp"
#include "server/geometry/vector.hpp"

namespace helipad::formats::godot {

struct File {
    std::filesystem::path path;
    bool found = false;
    std::string problem;  // why one that was found cannot be read, and what to do
    std::vector<Section> sections;
    std::map<std::string, const Section*> external, internal;  // resources, by id
    const Section* resource = nullptr;                         // the one that a .tres is about
    std::vector<const Section*> nodes;
};

// A value that may be absent or null, which is how Godot saves a default. Reading one of the wrong type, or a number
// that is not finite, throws InputError.
struct Field {
    const Value* value = nullptr;
    const File* file = nullptr;
    std::string_view key;

    explicit operator bool() const { return value != nullptr && value->type != Value::Type::nil; }
    [[nodiscard]] bool is(Value::Type type) const { return value != nullptr && value->type == type; }
    [[nodiscard]] bool is_call(std::string_view name) const { return is(Value::Type::call) && value->text == name; }

    [[nodiscard]] double number(double fallback) const;
    [[nodiscard]] int whole(int fallback) const;
    [[nodiscard]] bool flag(bool fallback) const;
    // Also a NodePath's.
    [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;
    [[nodiscard]] Vec2 vec2(Vec2 fallback = {}) const;
    [[nodiscard]] Vec3 vec3(Vec3 fallback = {}) const;
    // A packed array's, in whole groups of `stride`.
    [[nodiscard]] std::span<const double> numbers(std::size_t stride) const;
    // Those of a vector or transform, which must be present.
    [[nodiscard]] std::span<const double> exactly(std::size_t count) const;
    [[nodiscard]] std::vector<Vec2> points_2d() const;
    [[nodiscard]] std::vector<Vec3> points_3d() const;
    [[nodiscard]] std::vector<Field> items() const;
    // A dictionary's.
    [[nodiscard]] Field entry(std::string_view name) const;

    [[noreturn]] void fail(std::string_view message) const;
};

Field field_in(const Values& values, std::string_view key, const File& file);

// A node's or a resource's. Each scene that instances or inherits a node may lay its own over them.
struct Properties {
    struct Layer {
        const File* file;
        const Section* section;
    };

    std::string_view type;  // Godot's class; empty if unknown
    std::vector<Layer> layers;

    Field operator[](std::string_view key) const;
    // By the rest of their keys.
    [[nodiscard]] std::map<std::string_view, Field> under(std::string_view prefix) const;
};

}  // namespace helipad::formats::godot
