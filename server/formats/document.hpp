#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace toml::inline v3 {
class node;
}  // namespace toml::inline v3

namespace helipad::formats {

class Document;

// A TOML value that knows its key and line. Asking for the wrong type throws InputError. Valid while its Document is.
class Value {
public:
    Value(Document& document, const toml::node& node, std::string key)
        : document_(&document), node_(&node), key_(std::move(key)) {}

    [[nodiscard]] bool is_list() const;
    [[nodiscard]] bool boolean() const;
    // Finite.
    [[nodiscard]] double number() const;
    [[nodiscard]] std::int64_t whole_number() const;
    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::vector<Value> list(std::size_t limit) const;
    // Of a table, in the order of the file.
    [[nodiscard]] std::vector<std::string_view> keys() const;
    [[nodiscard]] std::optional<Value> find(std::string_view key) const;
    // Compact, with sorted keys; dates and times become text.
    [[nodiscard]] std::string json(std::size_t max_bytes) const;

    [[noreturn]] void fail(std::string_view message) const;
    void warn(std::string_view message) const;

private:
    [[noreturn]] void fail_type(std::string_view wanted) const;
    [[nodiscard]] std::string about(std::string_view message) const;

    Document* document_;
    const toml::node* node_;
    std::string key_;  // dotted, from the root
};

// A parsed TOML file, and the warnings that reading it has raised.
class Document {
public:
    // `text` is as decode_text gives it. Throws InputError.
    Document(std::string_view text, std::filesystem::path file);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document();

    [[nodiscard]] Value root() { return {*this, *root_, ""}; }
    // In the order of the file. Past the first hundred they are only counted.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    friend class Value;

    std::filesystem::path file_;
    std::unique_ptr<const toml::node> root_;
    std::vector<std::pair<std::size_t, std::string>> warnings_;  // with their lines
    std::size_t warning_count_ = 0;
};

}  // namespace helipad::formats
