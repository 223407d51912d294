#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "server/base/file_source.hpp"
#include "server/formats/import/level/level.hpp"

namespace helipad::formats::tiled {

// A finite number, or text that spells one.
std::optional<double> as_number(const nlohmann::json& value);
std::optional<double> parse_double(std::string_view text);

// One element of a file. A field of the wrong type throws InputError, which names it.
class ElementReader {
public:
    ElementReader(const nlohmann::json& element, SourceLocation source, FileSource& files);

    // Another element of the same file, whose place is this one's and then `name`, if there is one.
    [[nodiscard]] ElementReader child(const nlohmann::json& element, std::string_view name = {}) const;
    [[nodiscard]] const SourceLocation& source() const { return source_; }
    [[nodiscard]] const nlohmann::json& element() const { return *element_; }

    // Null if it is absent.
    [[nodiscard]] const nlohmann::json* find(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key, std::string_view fallback = {}) const;
    // The result is relative to the map's folder. So is `folder`, which holds this element's file.
    [[nodiscard]] std::filesystem::path path(std::string_view key, const std::filesystem::path& folder) const;
    [[nodiscard]] double number(std::string_view key, double fallback = 0) const;
    [[nodiscard]] Vec2 vec2(std::string_view x, std::string_view y, Vec2 fallback = {}) const;
    [[nodiscard]] std::int64_t integer(std::string_view key, std::int64_t least,
                                       std::int64_t most) const;  // 0 if absent
    [[nodiscard]] bool boolean(std::string_view key) const;
    [[nodiscard]] std::span<const nlohmann::json> list(std::string_view key) const;
    // Tiled has saved it as both `class` and `type`.
    [[nodiscard]] std::string class_name(std::string_view fallback = {}) const;

private:
    const nlohmann::json* element_;
    SourceLocation source_;
    FileSource* files_;
};

}  // namespace helipad::formats::tiled
