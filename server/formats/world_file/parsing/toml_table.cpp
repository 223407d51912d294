#include "server/formats/world_file/parsing/toml_table.hpp"

#include <numbers>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/spelling.hpp"
#include "core/base/text.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"

namespace helipad::formats {
namespace {

template <std::size_t Count>
std::array<double, Count> parse_numbers(const TomlValue& value, NumberRange range, std::string_view form) {
    const std::vector<TomlValue> items = value.is_list() ? value.list(max_values) : std::vector<TomlValue>{};
    if (items.size() != Count) value.fail(fmt::format("must be a list of {} numbers, {}", Count, form));
    std::array<double, Count> numbers{};
    std::ranges::transform(items, numbers.begin(), [&](const TomlValue& item) { return parse_number(item, range); });
    return numbers;
}

[[noreturn]] void fail_unknown_key(const TomlValue& value, std::string_view key,
                                   std::span<const std::string_view> known) {
    const std::string hint = did_you_mean(key, known);
    std::string message = "unknown key" + (hint.empty() ? "." : hint);
    if ((key == "size" || key == "radius" || key == "height" || key == "type") &&
        std::ranges::count(known, "shape") > 0)
        message = fmt::format("unknown key; did you mean shape = {{ {} = ... }}?", key);
    // TOML puts a key under the last header above it, however it is indented.
    if (std::ranges::find(root_keys, key) != root_keys.end())
        message = fmt::format("unknown key. The world's own \"{}\" goes above the first [header].", key);
    value.fail(fmt::format("{} Known here: {}", message, fmt::join(known, ", ")));
}

// Keeps the end, which tells the nodes of one scene apart.
std::string truncate_front(std::string_view name, std::size_t most) {
    if (name.size() <= most) return std::string(name);
    constexpr std::string_view dots = "...";
    name.remove_prefix(name.size() - most + dots.size());
    while ((static_cast<unsigned char>(name.front()) & 0xc0U) == 0x80U) name.remove_prefix(1);
    return fmt::format("{}{}", dots, name);
}

}  // namespace

double parse_number(const TomlValue& value, NumberRange range) {
    const double number = value.number();
    if (number < range.min || number > range.max)
        value.fail(fmt::format("must be from {:.10g} to {:.10g}, not {}", range.min, range.max, number));
    return number;
}

Vec2 parse_vec2(const TomlValue& value, NumberRange range) {
    const auto [x, y] = parse_numbers<2>(value, range, "[x, y] in pixels");
    return {x, y};
}

Vec3 parse_vec3(const TomlValue& value, NumberRange range) {
    const auto [x, y, z] = parse_numbers<3>(value, range, "[x, y, z]");
    return {x, y, z};
}

std::size_t parse_choice(const TomlValue& value, WordList words) {
    const std::string word = lower_case(value.text());
    const auto* found = std::ranges::find(words, word);
    if (found == words.end())
        value.fail(fmt::format("{} is not one of {}{}", in_quotes(value.text()), fmt::join(words, ", "),
                               did_you_mean(word, {words.begin(), words.size()})));
    return static_cast<std::size_t>(found - words.begin());
}

std::string parse_name(const TomlValue& value) {
    const std::string_view name = value.text();
    if (name.empty() || name.size() > max_name_bytes)
        value.fail(fmt::format("must be 1 to {} bytes long, not {}", max_name_bytes, name.size()));
    if (printable(name) != name) value.fail(in_quotes(name) + " holds a control character; remove it");
    return std::string(name);
}

std::string sanitized_name(std::string_view name) {
    return truncate_front(printable(name), max_name_bytes);
}

TomlTable::TomlTable(TomlValue value, std::span<const std::string_view> known) : value_(std::move(value)) {
    for (const std::string_view key : value_.keys())
        if (std::ranges::find(known, key) == known.end()) fail_unknown_key(value_or_table(key), key, known);
}

void TomlTable::add_fallback(const TomlTable& other) {
    fallbacks_.push_back(other.value_);
    fallbacks_.insert(fallbacks_.end(), other.fallbacks_.begin(), other.fallbacks_.end());
}

std::optional<TomlValue> TomlTable::find(std::string_view key) const {
    std::optional<TomlValue> found = value_.find(key);
    for (auto next = fallbacks_.begin(); !found && next != fallbacks_.end(); ++next) found = next->find(key);
    return found;
}

std::vector<TomlValue> TomlTable::find_all(std::string_view key) const {
    std::vector<TomlValue> values;
    for (const TomlValue& table : std::views::reverse(fallbacks_))
        if (auto found = table.find(key)) values.push_back(std::move(*found));
    if (auto found = value_.find(key)) values.push_back(std::move(*found));
    return values;
}

TomlValue TomlTable::require(std::string_view key) const {
    std::optional<TomlValue> found = find(key);
    if (!found) value_.fail(fmt::format("\"{0}\" is missing; add {0} = ...", key));
    return std::move(*found);
}

std::vector<TomlValue> TomlTable::list(std::string_view key, std::size_t limit) const {
    const auto found = find(key);
    return found ? found->list(limit) : std::vector<TomlValue>{};
}

void TomlTable::read(std::string_view key, bool& target) const {
    if (const auto found = find(key)) target = found->boolean();
}

void TomlTable::read(std::string_view key, int& target, NumberRange range) const {
    const auto found = find(key);
    if (!found) return;
    parse_number(*found, range);
    target = static_cast<int>(found->integer());
}

void TomlTable::read(std::string_view key, double& target, NumberRange range) const {
    if (const auto found = find(key)) target = parse_number(*found, range);
}

void TomlTable::read(std::string_view key, Vec2& target, NumberRange range) const {
    if (const auto found = find(key)) target = parse_vec2(*found, range);
}

void TomlTable::read(std::string_view key, Vec3& target, NumberRange range) const {
    if (const auto found = find(key)) target = parse_vec3(*found, range);
}

void TomlTable::read(std::string_view key, Quat& target) const {
    const auto found = find(key);
    if (!found) return;
    const auto [x, y, z, w] = parse_numbers<4>(*found, plus_or_minus(1e6), "the quaternion [x, y, z, w]");
    if (x == 0 && y == 0 && z == 0 && w == 0) found->fail("has zero length; [0, 0, 0, 1] is no rotation");
    target = normalized(Quat{x, y, z, w});
    if (std::abs(std::sqrt(x * x + y * y + z * z + w * w) - 1) > 0.05)
        found->warn(
            fmt::format("is no unit quaternion, and is read as [{:.4g}, {:.4g}, {:.4g}, {:.4g}]; a turn by "
                        "a about +Y is [0, sin(a/2), 0, cos(a/2)]",
                        target.x, target.y, target.z, target.w));
}

void TomlTable::read_angle(std::string_view key, double& target) const {
    const auto found = find(key);
    if (!found) return;
    target = parse_number(*found, plus_or_minus(1000));
    if (std::abs(target) > 6.3)
        found->warn(fmt::format("is in radians, so this is more than a whole turn; {} degrees are {:.6g}", target,
                                target * std::numbers::pi / 180));
}

void TomlTable::read_name(std::string_view key, std::string& target) const {
    if (const auto found = find(key)) target = parse_name(*found);
}

void TomlTable::warn_if_present(WordList keys, std::string_view why) const {
    for (const std::string_view key : keys)
        if (const auto found = find(key)) found->warn(fmt::format("has no effect {}", why));
}

std::string NameRegistry::add(const TomlTable& table) {
    const TomlValue value = table.require("name");
    std::string name = parse_name(value);
    if (!indices_.emplace(name, indices_.size()).second)
        value.fail(fmt::format("an earlier {} is named {} too; rename one of them", kind_, in_quotes(name)));
    return names_.emplace_back(std::move(name));
}

std::string NameRegistry::add_unique(std::string_view preferred) {
    const std::string plain = sanitized_name(preferred.empty() ? kind_ : preferred);
    std::string name = plain;
    while (!indices_.emplace(name, indices_.size()).second) {
        const std::string number = fmt::format("#{}", ++duplicate_counts_[plain] + 1);
        name = truncate_front(plain, max_name_bytes - number.size()) + number;
    }
    return names_.emplace_back(std::move(name));
}

std::size_t NameRegistry::find(const TomlValue& reference) const {
    const std::string_view name = reference.text();
    for (const IndexMap* known : {local_names_, &indices_, &aliases_}) {
        if (known == nullptr) continue;
        if (const auto found = known->find(name); found != known->end()) return found->second;
    }
    const std::string missing = fmt::format("no {} is named {}", kind_, in_quotes(name));
    if (indices_.empty()) reference.fail(fmt::format("{}; add a [[{}]] of that name", missing, kind_));
    std::vector<std::string_view> known;
    known.reserve(indices_.size());
    for (const auto& entry : indices_) known.emplace_back(entry.first);
    reference.fail(missing + did_you_mean(name, known));
}

}  // namespace helipad::formats
