#include "server/formats/world_file/parsing/toml_document.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/input_error.hpp"
#include "server/formats/import/level/level.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/parsing/json_keys.hpp"
#include "server/formats/world_file/parsing/limits.hpp"
#include "server/formats/world_file/parsing/toml_precheck.hpp"
#include "server/formats/world_file/parsing/tomlplusplus.hpp"

namespace helipad::formats {
namespace {

constexpr std::size_t max_warnings = 100;
constexpr std::int64_t largest_exact_integer = std::int64_t{1} << 53;

std::string scalar_text(const toml::node& node) {
    std::ostringstream stream;
    node.visit([&](const auto& value) {
        if constexpr (toml::is_value<decltype(value)>) stream << value.get();
    });
    return stream.str();
}

std::string describe_node(const toml::node& node) {
    if (node.is_table()) return "a table";
    if (node.is_array()) return "a list";
    if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
    if (node.is_string()) return "the text " + in_quotes(node.as_string()->get());
    return (node.is_number() ? "the number " : "the date or time ") + scalar_text(node);
}

std::string_view line_text(std::string_view text, std::size_t line) {
    for (; line > 1 && !text.empty(); --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return text.substr(0, text.find('\n'));
}

// The word at or just before a column, which counts characters from 1.
std::string_view word_at(std::string_view line, std::size_t column) {
    constexpr std::string_view separators = " \t=,[]{}#";
    std::size_t at = 0;
    for (; at < line.size(); ++at)
        if ((static_cast<unsigned char>(line[at]) & 0xc0U) != 0x80U && column-- <= 1) break;
    line.remove_prefix(line.substr(0, at).find_last_of(separators) + 1);
    return line.substr(0, line.find_first_of(separators));
}

// How to fix a common mistake, from the parser's message and where it stopped. Empty for other errors.
std::string fix_for(std::string_view cause, std::string_view line, std::size_t column) {
    const std::string_view word = word_at(line, column);
    const auto mentions = [&](std::string_view words) { return cause.find(words) != std::string_view::npos; };
    if (mentions("cannot redefine"))
        return "this key is given twice; give each key once, and start each of several tables with [[name]]";
    if (mentions("nested value depth")) return fmt::format("brackets nest past the limit of {}", max_nesting);
    if (mentions("escape sequence") || mentions("backslashes"))
        return "a backslash starts an escape; double the backslash, or use 'single quotes'";
    if (mentions("string: ")) return "look for a missing closing quote";
    if (std::ranges::any_of(word, [](unsigned char byte) { return byte > 0x7f; }))
        return "outside quotes, use only plain letters, spaces, minus signs and straight quotes";
    if (mentions("value, saw '#'")) return R"(a # starts a comment; text goes in quotes, as in "#ff8800")";
    if (mentions("saw ','")) return "fractions take a point, and a list goes in [ ]";
    if (mentions("space, saw ']'") || mentions("space, saw '}'")) return "this bracket closes nothing";
    if (mentions("parsing array")) return "a comma is out of place or missing, or a [ here or above is never closed";
    if (mentions("parsing inline table")) return "a { ... } table must close on its own line, with commas between keys";
    if (mentions("floating-point") && word.starts_with('.'))
        return "a number needs a digit before its point, as in 0.5";
    // The parser takes a bare word for a misspelled true, false, inf or nan.
    const std::string lower = lower_case(word);
    const bool bare = mentions("boolean") || mentions("floating-point") || mentions("value type");
    if (!bare || lower.empty() || lower[0] < 'a' || lower[0] > 'z') return {};
    if (lower == "true" || lower == "false") return fmt::format("write {} in lower case", lower);
    if (line.find('=') > line.find(word)) return "text needs quotes, or else a [ above is never closed";
    return "text needs quotes: write " + in_quotes(word);
}

// For a multi-line string that is never closed, the parser names the end of the file. This gives its first line.
std::size_t line_of(const toml::parse_error& error, std::string_view text) {
    const std::string_view cause = error.description();
    const std::size_t opening = text.rfind(cause.find("literal") == std::string_view::npos ? R"(""")" : "'''");
    if (!cause.ends_with("string: encountered end-of-file") || !text.ends_with('\n') ||
        opening == std::string_view::npos)
        return error.source().begin.line;
    return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, opening), '\n'));
}

[[noreturn]] void fail_parse(const toml::parse_error& error, std::string_view text, const std::filesystem::path& file) {
    const std::size_t number = line_of(error, text);
    const std::string_view line = line_text(text, number);
    // Where there is advice, the parser's own words mostly mislead.
    const std::string fix = fix_for(error.description(), line, error.source().begin.column);
    throw InputError(
        file, number,
        fmt::format("not valid TOML, in {}: {}", in_quotes(line), fix.empty() ? error.description() : fix));
}

nlohmann::json json_of(const toml::node& node, const TomlValue& whole, std::size_t depth) {
    if (!node.is_value() && depth == max_data_depth)
        whole.fail(fmt::format("nests past the limit of {}", max_data_depth));
    if (const auto* table = node.as_table()) {
        nlohmann::json object = nlohmann::json::object();
        for (const auto& [key, item] : *table) object[std::string(key.str())] = json_of(item, whole, depth + 1);
        return object;
    }
    if (const auto* array = node.as_array()) {
        nlohmann::json list = nlohmann::json::array();
        for (const toml::node& item : *array) list.push_back(json_of(item, whole, depth + 1));
        return list;
    }
    if (const auto* integer = node.as_integer()) {
        if (integer->get() > largest_exact_integer || integer->get() < -largest_exact_integer)
            whole.fail(fmt::format("{} would reach clients rounded; put it in quotes", integer->get()));
        return integer->get();
    }
    if (const auto* fraction = node.as_floating_point()) {
        if (!std::isfinite(fraction->get())) whole.fail("must hold only finite numbers, since it is sent as JSON");
        return fraction->get();
    }
    if (node.is_boolean()) return node.as_boolean()->get();
    return scalar_text(node);
}

// Hands `add` the TOML form of a JSON value, unless it is null.
template <typename Add>
void to_toml(const nlohmann::json& json, const Add& add);

toml::table to_toml_table(const nlohmann::json& object) {
    toml::table table;
    table.is_inline(true);
    for (const auto& item : object.items())
        to_toml(item.value(), [&](auto value) { table.insert(item.key(), std::move(value)); });
    return table;
}

toml::array to_toml_array(const nlohmann::json& list) {
    toml::array array;
    for (const nlohmann::json& item : list) to_toml(item, [&](auto value) { array.push_back(std::move(value)); });
    return array;
}

template <typename Add>
void to_toml(const nlohmann::json& json, const Add& add) {
    if (json.is_object()) add(to_toml_table(json));
    if (json.is_array()) add(to_toml_array(json));
    if (json.is_string()) add(json.get<std::string>());
    if (json.is_boolean()) add(json.get<bool>());
    if (!json.is_number()) return;
    if (json.is_number_integer() && json.get<double>() < 9e18) {
        add(json.get<std::int64_t>());
    } else {
        add(json.get<double>());
    }
}

}  // namespace

TomlDocument::TomlDocument(const SourceLocation& source, std::string_view json)
    : file_(source.file), line_(source.line), place_(source.place) {
    const nlohmann::json object = parse_json_keys(source, json);
    root_ = std::make_unique<toml::table>(to_toml_table(object));
}

TomlDocument::TomlDocument(std::string_view text, std::filesystem::path file) : file_(std::move(file)) {
    precheck_toml(text, file_);
    try {
        root_ = std::make_unique<toml::table>(toml::parse(text));
    } catch (const toml::parse_error& error) {
        fail_parse(error, text, file_);
    }
}

TomlDocument::~TomlDocument() = default;

std::vector<std::string> TomlDocument::warnings() const {
    std::vector<std::string> result;
    result.reserve(warnings_.size() + 1);
    for (const auto& [line, message] : warnings_) result.push_back(format_file_error(file_, line, message));
    if (warning_count_ > max_warnings)
        result.push_back(format_file_error(file_, warnings_.rbegin()->first,
                                           fmt::format("and {} more warnings", warning_count_ - max_warnings)));
    return result;
}

std::size_t TomlDocument::line_of(const toml::node& node) const {
    return std::max<std::size_t>(node.source().begin.line, line_);
}

const std::filesystem::path& TomlValue::file() const {
    return document_->file_;
}

bool TomlValue::is_list() const {
    return node_->is_array();
}

bool TomlValue::boolean() const {
    if (!node_->is_boolean()) fail_type("true or false");
    return node_->as_boolean()->get();
}

double TomlValue::number() const {
    if (const auto* integer = node_->as_integer()) return static_cast<double>(integer->get());
    if (!node_->is_floating_point()) fail_type("a number");
    const double value = node_->as_floating_point()->get();
    if (!std::isfinite(value)) fail(fmt::format("must be a finite number, not {}", value));
    return value;
}

std::int64_t TomlValue::integer() const {
    if (const auto* integer = node_->as_integer()) return integer->get();
    const double value = number();
    if (value != std::floor(value) || std::abs(value) > largest_exact_integer) fail_type("a whole number");
    return static_cast<std::int64_t>(value);
}

std::string_view TomlValue::text() const {
    if (!node_->is_string()) fail_type("text in quotes");
    return node_->as_string()->get();
}

std::vector<TomlValue> TomlValue::list(std::size_t limit) const {
    if (node_->is_table() && !node_->as_table()->is_inline())
        fail(fmt::format("must be a list; write [[{0}]] for [{0}]", key_));
    const toml::array* array = node_->as_array();
    if (array == nullptr) fail_type("a list in [ ]");
    if (array->size() > limit) fail(fmt::format("has {} items, past the limit of {}", array->size(), limit));
    std::vector<TomlValue> items;
    items.reserve(array->size());
    for (const toml::node& item : *array) items.emplace_back(*document_, item, key_);
    return items;
}

std::vector<std::string_view> TomlValue::keys() const {
    const toml::table* table = node_->as_table();
    if (table == nullptr) fail_type("a table such as { key = value }");
    std::vector<const toml::key*> sorted;
    sorted.reserve(table->size());
    for (const auto& [key, item] : *table) sorted.push_back(&key);
    std::ranges::stable_sort(sorted,
                             [](const auto* a, const auto* b) { return a->source().begin < b->source().begin; });
    std::vector<std::string_view> names;
    names.reserve(sorted.size());
    for (const toml::key* key : sorted) names.push_back(key->str());
    return names;
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
    const toml::node* item = node_->is_table() ? node_->as_table()->get(key) : nullptr;
    if (item == nullptr) return std::nullopt;
    const bool plain = !key.empty() && key.size() <= max_name_bytes && std::ranges::all_of(key, [](char letter) {
        return (letter >= 'a' && letter <= 'z') || letter == '_';
    });
    return TomlValue(*document_, *item, (key_.empty() ? "" : key_ + ".") + (plain ? std::string(key) : in_quotes(key)));
}

std::string TomlValue::json(std::size_t max_bytes) const {
    std::string result = json_of(*node_, *this, 0).dump();
    if (result.size() > max_bytes)
        fail(fmt::format("takes {} bytes as JSON, past the limit of {}", result.size(), max_bytes));
    return result;
}

void TomlValue::fail(std::string_view message) const {
    throw ValueError({document_->file_, document_->line_of(*node_), with_location(message)}, *document_, key_, message);
}

void TomlValue::warn(std::string_view message) const {
    // One key may be read for many imported things.
    std::pair warning{document_->line_of(*node_), with_location(message)};
    if (document_->warnings_.contains(warning)) return;
    if (++document_->warning_count_ <= max_warnings) document_->warnings_.insert(std::move(warning));
}

void TomlValue::fail_type(std::string_view wanted) const {
    fail(fmt::format("must be {}, not {}", wanted, describe_node(*node_)));
}

std::string TomlValue::with_location(std::string_view message) const {
    return with_prefix(document_->place_, with_prefix(key_, message));
}

}  // namespace helipad::formats
