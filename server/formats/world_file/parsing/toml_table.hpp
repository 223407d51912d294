#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/pose.hpp"
#include "server/formats/world_file/parsing/limits.hpp"
#include "server/formats/world_file/parsing/toml_document.hpp"

// Checked reading of the kinds of value that a world file holds. Everything here throws InputError.
namespace helipad::formats {

// Both ends are allowed.
struct NumberRange {
    double min = 0, max = 0;
};

constexpr NumberRange up_to(double max) {
    return {0, max};
}
constexpr NumberRange plus_or_minus(double max) {
    return {-max, max};
}

using WordList = std::initializer_list<std::string_view>;

double parse_number(const TomlValue& value, NumberRange range);
Vec2 parse_vec2(const TomlValue& value, NumberRange range);
Vec3 parse_vec3(const TomlValue& value, NumberRange range);
// The index of the value in `words`, ignoring case.
std::size_t parse_choice(const TomlValue& value, WordList words);

inline constexpr std::array<std::string_view, 26> root_keys{
    "format",      "name",           "tick_rate",   "snapshot_rate", "gravity", "seed",      "interest_radius",
    "max_players", "max_spectators", "kill_height", "world_radius",  "limits",  "character", "plane",
    "path",        "tile_layer",     "spawn_point", "entity",        "spawner", "template",  "script",
    "data",        "import",         "settings",    "max_rewind",    "joint"};

// A table that may hold only known keys. Each `read` leaves its target alone if the key is absent.
class TomlTable {
public:
    TomlTable(TomlValue value, std::span<const std::string_view> known);
    TomlTable(TomlValue value, WordList known) : TomlTable(std::move(value), std::span(known.begin(), known.size())) {}

    [[nodiscard]] const TomlValue& value() const { return value_; }
    // Keys that this table lacks are looked up in `other`.
    void add_fallback(const TomlTable& other);
    [[nodiscard]] std::optional<TomlValue> find(std::string_view key) const;
    // The key's values in this table and its fallbacks, lowest priority first.
    [[nodiscard]] std::vector<TomlValue> find_all(std::string_view key) const;
    [[nodiscard]] TomlValue require(std::string_view key) const;
    // The key's value, or the table itself if the key is absent. Errors about the key are reported there.
    [[nodiscard]] TomlValue value_or_table(std::string_view key) const { return find(key).value_or(value_); }
    [[nodiscard]] std::vector<TomlValue> list(std::string_view key, std::size_t limit) const;

    void read(std::string_view key, bool& target) const;
    void read(std::string_view key, int& target, NumberRange range) const;
    void read(std::string_view key, double& target, NumberRange range) const;
    void read(std::string_view key, Vec2& target, NumberRange range) const;
    void read(std::string_view key, Vec3& target, NumberRange range) const;
    void read(std::string_view key, Quat& target) const;
    void read_angle(std::string_view key, double& target) const;
    void read_name(std::string_view key, std::string& target) const;

    // Warns "has no effect", followed by `why`, for each of these keys that is present.
    void warn_if_present(WordList keys, std::string_view why) const;

private:
    TomlValue value_;
    std::vector<TomlValue> fallbacks_;  // highest priority first
};

std::string parse_name(const TomlValue& value);
// Shortens the name to the limit, and makes it printable.
std::string sanitized_name(std::string_view name);

// The names of one kind of thing, such as paths, with their indices in the file's list.
class NameRegistry {
public:
    using IndexMap = std::map<std::string, std::size_t, std::less<>>;

    explicit NameRegistry(std::string_view kind) : kind_(kind) {}

    // Registers the table's `name`, which must be new.
    std::string add(const TomlTable& table);
    // Registers `preferred`. It is sanitized if it is invalid, and gets a number if it is taken.
    std::string add_unique(std::string_view preferred);
    // An alias is used only if no name matches.
    void add_alias(const std::string& alias, std::size_t position) { aliases_.emplace(alias, position); }
    // Sets the names that an imported file uses for its own objects. They are searched first. May be null.
    void set_local_names(const IndexMap* local) { local_names_ = local; }

    [[nodiscard]] std::size_t find(const TomlValue& reference) const;
    [[nodiscard]] const std::string& name_of(const TomlValue& reference) const { return names_[find(reference)]; }
    [[nodiscard]] std::size_t index_of(const std::string& name) const { return indices_.at(name); }
    [[nodiscard]] std::size_t size() const { return names_.size(); }

private:
    std::string_view kind_;
    std::vector<std::string> names_;
    IndexMap indices_, aliases_;
    IndexMap duplicate_counts_;  // how often each preferred name was already taken
    const IndexMap* local_names_ = nullptr;
};

}  // namespace helipad::formats
