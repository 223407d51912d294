#include "core/movement/entities/entity_def.hpp"

#include <algorithm>
#include <array>

namespace helipad::sim {
namespace {

constexpr std::array<std::string_view, 7> kind_names{"solid", "platform",  "crate",  "helicopter",
                                                     "mob",   "character", "trigger"};

}  // namespace

std::string_view name_of(EntityKind kind) {
    return kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<EntityKind> kind_named(std::string_view name) {
    const auto found = std::ranges::find(kind_names, name);
    if (found == kind_names.end()) return std::nullopt;
    return static_cast<EntityKind>(found - kind_names.begin());
}

}  // namespace helipad::sim
