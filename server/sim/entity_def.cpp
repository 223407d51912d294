#include "server/sim/entity_def.hpp"

#include <algorithm>
#include <array>

namespace helipad::sim {
namespace {

constexpr std::array<std::string_view, 6> kind_names{"solid", "platform", "crate", "helicopter", "mob", "character"};

}  // namespace

std::string_view name_of(Kind kind) {
    return kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<Kind> kind_named(std::string_view name) {
    const auto* const found = std::ranges::find(kind_names, name);
    if (found == kind_names.end()) return std::nullopt;
    return static_cast<Kind>(found - kind_names.begin());
}

}  // namespace helipad::sim
