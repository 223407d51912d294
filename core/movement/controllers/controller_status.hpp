#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/math/vector.hpp"
#include "core/movement/controllers/controller_def.hpp"

namespace helipad::sim {

// What a body that has a controller keeps from tick to tick.
struct ControllerStatus {
    static constexpr std::uint32_t for_good = std::numeric_limits<std::uint32_t>::max();

    ControllerState state{};
    std::uint32_t fallback_ticks = 0;  // the built-in movement stands in for so many more, or for_good

    // A character's. The upward part of its controller's velocity is in its momentum.
    Vec3 walk_velocity;
    double height = 0;
    std::optional<Vec3> floor, wall;  // normals
};

// A state by name, which can outlast a change to the controller's file.
using NamedControllerState = std::vector<std::pair<std::string, double>>;

NamedControllerState name_state(const ControllerDeclaration& declaration, const ControllerState& state);
// A field that `named` lacks starts afresh.
ControllerState state_from_names(const ControllerDeclaration& declaration, const NamedControllerState& named);
// Nothing if there is no such field.
std::optional<std::size_t> find_state_field(const ControllerDeclaration& declaration, std::string_view name);

}  // namespace helipad::sim
