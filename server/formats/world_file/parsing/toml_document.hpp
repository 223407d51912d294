#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/input_error.hpp"

namespace toml::inline v3 {
class node;
}  // namespace toml::inline v3

namespace helipad::formats {

class TomlDocument;
struct SourceLocation;

// An error in one value of a document.
class ValueError : public InputError {
public:
    ValueError(const InputError& error, const TomlDocument& in, std::string_view dotted_key, std::string_view why)
        : InputError(error), document(&in), key(dotted_key), reason(why) {}

    const TomlDocument* document;
    std::string key;
    std::string reason;  // without the file and line
};

// A TOML value that knows its key and line. Asking for the wrong type throws InputError. Valid while its TomlDocument
// is.
class TomlValue {
public:
    TomlValue(TomlDocument& document, const toml::node& node, std::string key)
        : document_(&document), node_(&node), key_(std::move(key)) {}

    [[nodiscard]] const std::filesystem::path& file() const;
    [[nodiscard]] bool is_list() const;
    [[nodiscard]] bool boolean() const;
    // Finite.
    [[nodiscard]] double number() const;
    [[nodiscard]] std::int64_t integer() const;
    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::vector<TomlValue> list(std::size_t limit) const;
    // Of a table, in the order of the file.
    [[nodiscard]] std::vector<std::string_view> keys() const;
    [[nodiscard]] std::optional<TomlValue> find(std::string_view key) const;
    // Compact, with sorted keys; dates and times become text.
    [[nodiscard]] std::string json(std::size_t max_bytes) const;

    [[noreturn]] void fail(std::string_view message) const;
    void warn(std::string_view message) const;

private:
    [[noreturn]] void fail_type(std::string_view wanted) const;
    [[nodiscard]] std::string with_location(std::string_view message) const;

    TomlDocument* document_;
    const toml::node* node_;
    std::string key_;  // dotted, from the root
};

// A parsed TOML file or JSON object, and the warnings that reading it has raised.
class TomlDocument {
public:
    // `text` is as decode_text gives it. Throws InputError.
    TomlDocument(std::string_view text, std::filesystem::path file);
    // Messages about any of its values name `source`. Nulls are left out. Throws InputError.
    TomlDocument(const SourceLocation& source, std::string_view json);
    TomlDocument(const TomlDocument&) = delete;
    TomlDocument& operator=(const TomlDocument&) = delete;
    ~TomlDocument();

    [[nodiscard]] TomlValue root() { return {*this, *root_, ""}; }
    // In the order of the file. Past the first hundred they are only counted.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    friend class TomlValue;

    [[nodiscard]] std::size_t line_of(const toml::node& node) const;

    std::filesystem::path file_;
    std::size_t line_ = 0;  // for values that have none of their own
    std::string place_;
    std::unique_ptr<const toml::node> root_;
    std::set<std::pair<std::size_t, std::string>> warnings_;  // with their lines
    std::size_t warning_count_ = 0;
};

}  // namespace helipad::formats
