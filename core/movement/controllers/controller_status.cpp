#include "core/movement/controllers/controller_status.hpp"

#include <algorithm>

namespace helipad::sim {

// A field that is as it began is left out, so that it follows a new initial value.
NamedControllerState name_state(const ControllerDeclaration& declaration, const ControllerState& state) {
    NamedControllerState named;
    for (std::size_t index = 0; index < declaration.state.size(); ++index) {
        const StateField& field = declaration.state[index];
        if (state.at(index) != field.initial) named.emplace_back(field.name, state.at(index));
    }
    return named;
}

ControllerState state_from_names(const ControllerDeclaration& declaration, const NamedControllerState& named) {
    ControllerState state = declaration.initial_state();
    for (const auto& [name, value] : named) {
        if (const auto index = find_state_field(declaration, name))
            state.at(*index) = declaration.state[*index].boolean ? static_cast<double>(value != 0) : value;
    }
    return state;
}

std::optional<std::size_t> find_state_field(const ControllerDeclaration& declaration, std::string_view name) {
    const auto found = std::ranges::find(declaration.state, name, &StateField::name);
    if (found == declaration.state.end()) return std::nullopt;
    return static_cast<std::size_t>(found - declaration.state.begin());
}

}  // namespace helipad::sim
