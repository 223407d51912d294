#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/import/level/level.hpp"
#include "server/formats/world_file/parsing/toml_table.hpp"

// Names imported objects, and matches a world file's overrides to them.
namespace helipad::formats {

struct ImportedName {
    // An item has a name for itself if no other of its rank or a better one has it.
    enum class Rank : std::uint8_t { whole, yielding, part };

    std::string name;  // the editor's; may be empty
    SourceLocation source;
    Rank rank = Rank::whole;
    std::string override_name;  // from a `name` key; may be empty
};

// Adds a unique name for each item to `names`, in order. That is its own name, or its node path if the level uses the
// name twice. The editor's names go into `local`.
std::vector<std::string> assign_names(std::span<const ImportedName> items, NameRegistry& names,
                                      NameRegistry::IndexMap& local);

// For each item, the tables of `section` whose key is a pattern for it, then its name, and then its node path. Throws
// InputError for a key that matches nothing: `what` is the kind of item, and `skipped` may explain why it is missing.
std::vector<std::vector<TomlTable>> overrides_for(std::span<const ImportedName> items,
                                                  const std::optional<TomlValue>& section,
                                                  std::span<const std::string_view> known, std::string_view what,
                                                  std::span<const SkippedItem> skipped);

// The value of `key` in the last table that has it.
std::optional<TomlValue> last_value(std::span<const TomlTable> tables, std::string_view key);
// Whether the tables say `skip = true`.
bool is_skipped(std::span<const TomlTable> tables);

}  // namespace helipad::formats
