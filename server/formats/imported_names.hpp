#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/level/level.hpp"
#include "server/formats/table.hpp"

// What imported things are called, and which of them a world file means.
namespace helipad::formats {

struct Naming {
    std::string name;    // the editor's; may be empty
    std::string place;   // the node's path
    bool part = false;   // gives way to what is not
    std::string chosen;  // by a `name` key; may be empty
};

// Adds a unique name for each to `names`, in order: its own unless another of the level shares it, and else its place.
// `local` learns what the editor calls them.
std::vector<std::string> give_names(std::span<const Naming> things, Names& names, Names::Positions& local);

// For each thing, the tables of `section` whose key is its name or its place, the latter last. Throws InputError for a
// key that means nothing: `what` is the kind of thing, and `skipped` may explain its absence.
std::vector<std::vector<Table>> overrides_for(std::span<const Naming> things, const std::optional<Value>& section,
                                              std::span<const std::string_view> known, std::string_view what,
                                              std::span<const Skipped> skipped);

// The value that the last of the tables to have `key` gives it.
std::optional<Value> last_value(std::span<const Table> tables, std::string_view key);
// Whether the tables say `skip = true`.
bool left_out(std::span<const Table> tables);

}  // namespace helipad::formats
