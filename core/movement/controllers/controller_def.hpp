#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// A controller's file, and what it declares.
namespace helipad::sim {

inline constexpr std::size_t max_buttons = 32;  // with "jump"
inline constexpr std::size_t max_state_fields = 32;
inline constexpr std::size_t max_controllers = 256;  // in a world, where each pair of a file and its data is one
inline constexpr std::size_t max_controller_name_bytes = 32;                 // of a button or a field
inline constexpr std::size_t max_controller_bytes = std::size_t{64} << 10U;  // of the source, and of the data

// Bit N is the declaration's button N.
using Buttons = std::uint32_t;
inline constexpr Buttons jump_button = 1;

// In the order of the declaration's fields, and zero past them. A boolean is 0 or 1.
using ControllerState = std::array<double, max_state_fields>;

// All that a client needs to run a controller.
struct ControllerSource {
    std::string file;  // only for messages
    std::string text;
    std::string data;  // JSON; empty for none
    friend bool operator==(const ControllerSource&, const ControllerSource&) = default;
};

struct StateField {
    std::string name;
    double initial = 0;
    bool boolean = false;
    bool shared = false;  // other clients see it, to choose an animation
    friend bool operator==(const StateField&, const StateField&) = default;
};

struct ControllerDeclaration {
    std::vector<std::string> buttons{"jump"};
    std::vector<StateField> state;
    friend bool operator==(const ControllerDeclaration&, const ControllerDeclaration&) = default;

    [[nodiscard]] ControllerState initial_state() const {
        ControllerState values{};
        for (std::size_t i = 0; i < state.size(); ++i) values.at(i) = state[i].initial;
        return values;
    }
};

struct ControllerDef {
    ControllerSource source;
    ControllerDeclaration declaration;
    std::uint32_t file_number = 0;  // among the world's controller files
};

}  // namespace helipad::sim
