#include "server/formats/import/tiled/element_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/tiled/limits.hpp"
#include "server/formats/import/tiled/map_model.hpp"

namespace helipad::formats::tiled {

std::optional<double> parse_double(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::optional<double> as_number(const nlohmann::json& value) {
    if (value.is_number()) return value.get<double>();
    return value.is_string() ? parse_double(value.get_ref<const std::string&>()) : std::nullopt;
}

ElementReader::ElementReader(const nlohmann::json& element, SourceLocation source, FileSource& files)
    : element_(&element), source_(std::move(source)), files_(&files) {
    if (!element.is_object()) fail_at(source_, "this holds a plain value where Tiled writes an object");
    if (const nlohmann::json* line = find("line"); line != nullptr && line->is_number_unsigned())
        source_.line = line->get<std::size_t>();
}

ElementReader ElementReader::child(const nlohmann::json& element, std::string_view name) const {
    constexpr std::size_t longest_name = 128;
    SourceLocation source = source_;
    if (!name.empty() && !source.place.empty()) source.place += '/';
    source.place += name.size() > longest_name ? "..." : name;
    return {element, std::move(source), *files_};
}

const nlohmann::json* ElementReader::find(std::string_view key) const {
    const auto found = element_->find(key);
    return found == element_->end() || found->is_null() ? nullptr : &*found;
}

std::string ElementReader::text(std::string_view key, std::string_view fallback) const {
    const nlohmann::json* value = find(key);
    if (value == nullptr) return std::string(fallback);
    if (!value->is_string()) fail_at(source_, fmt::format("\"{}\" must be text", key));
    return value->get<std::string>();
}

std::filesystem::path ElementReader::path(std::string_view key, const std::filesystem::path& folder) const {
    std::string written = text(key);
    std::ranges::replace(written, '\\', '/');
    if (written.find(':') != std::string::npos) return written;
    // The source is the map's folder, then `folder`, and then a name.
    std::filesystem::path map_folder = source_.file.parent_path();
    for (auto steps = std::ranges::distance(folder.relative_path()); steps > 0; --steps)
        map_folder = map_folder.parent_path();
    return files_->normal_path(files_->resolve(folder, written), map_folder);
}

double ElementReader::number(std::string_view key, double fallback) const {
    const nlohmann::json* value = find(key);
    if (value == nullptr) return fallback;
    const std::optional<double> number = as_number(*value);
    if (!number || std::abs(*number) > max_pixels)
        fail_at(source_, fmt::format("\"{}\" must be a number within ±{:.0f}", key, max_pixels));
    return *number;
}

Vec2 ElementReader::vec2(std::string_view x, std::string_view y, Vec2 fallback) const {
    return {number(x, fallback.x), number(y, fallback.y)};
}

std::int64_t ElementReader::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
    const nlohmann::json* value = find(key);
    const std::optional<double> number = value == nullptr ? 0 : as_number(*value);
    if (!number || *number != std::floor(*number) || *number < static_cast<double>(least) ||
        *number > static_cast<double>(most))
        fail_at(source_, fmt::format("\"{}\" must be a whole number from {} to {}", key, least, most));
    return static_cast<std::int64_t>(*number);
}

bool ElementReader::boolean(std::string_view key) const {
    const nlohmann::json* value = find(key);
    return value != nullptr && *value != false && *value != 0 && *value != "0" && *value != "false";
}

std::span<const nlohmann::json> ElementReader::list(std::string_view key) const {
    const nlohmann::json* value = find(key);
    if (value == nullptr) return {};
    if (!value->is_array()) fail_at(source_, fmt::format("\"{}\" must be a list", key));
    return value->get_ref<const nlohmann::json::array_t&>();
}

std::string ElementReader::class_name(std::string_view fallback) const {
    std::string name = text("class");
    if (name.empty()) name = text("type");
    return name.empty() ? std::string(fallback) : name;
}

}  // namespace helipad::formats::tiled
