#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The text of Godot's scenes, resources and project settings.
namespace helipad::formats::godot {

// A Variant. A StringName is text, and a typed array or dictionary is a plain one.
struct Variant {
    enum class Type : std::uint8_t { nil, boolean, number, text, bytes, array, dictionary, call };

    Type type = Type::nil;
    std::uint32_t line = 0;
    double number = 0;
    std::string text;             // also the bytes of a PackedByteArray, and the name of a call such as Vector2(1, 2)
    std::vector<double> numbers;  // a call's arguments that are numbers
    std::vector<Variant>
        items;  // a call's other arguments, an array's items, or a dictionary's keys and values alternately

    static Variant of(double value) { return {.type = Type::number, .number = value}; }
    static Variant of(std::string value) { return {.type = Type::text, .text = std::move(value)}; }
    static Variant call(std::string name, std::vector<double> arguments) {
        return {.type = Type::call, .text = std::move(name), .numbers = std::move(arguments)};
    }
    static Variant call(std::string name, std::string argument) {
        return {.type = Type::call, .text = std::move(name), .items = {of(std::move(argument))}};
    }
};

using VariantMap = std::map<std::string, Variant, std::less<>>;

// `[tag attribute=value]`, and the `property = value` lines below it.
struct FileSection {
    std::string tag;  // empty for what precedes the first heading
    std::size_t line = 0;
    VariantMap attributes;
    VariantMap properties;
};

// Adds to the memory that the values of several files take. Throws InputError beyond max_parsed_bytes.
void count_parsed_bytes(std::size_t& parsed_bytes, std::size_t bytes, const std::filesystem::path& file,
                        std::size_t line = 0);

// `text` is UTF-8, and `file` only for messages. Adds the memory that the result takes to `parsed_bytes`, so that
// several files can share max_parsed_bytes. Throws InputError.
std::vector<FileSection> parse(std::string_view text, const std::filesystem::path& file, std::size_t& parsed_bytes);

}  // namespace helipad::formats::godot
