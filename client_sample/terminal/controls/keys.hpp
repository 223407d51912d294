#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/math/vector.hpp"

namespace helipad::terminal {

// A terminal reports key presses and repeats, but no releases. So a press means a short move, repeats join up
// into a long one, and Shift means "keep going".
enum class KeyAction : std::uint8_t {
    step,
    keep_going,
    stop,
    jump,
    board,
    rise,
    sink,
    land,
    look,
    interact,
    grab,
    use,
    tap_button,
    toggle_button,
    zoom_in,
    zoom_out,
    quit
};

struct KeyPress {
    KeyAction action = KeyAction::stop;
    Vec3 direction;          // of a step, keep_going or look; north is -Z, and up on the map
    std::size_t button = 0;  // an index into button_keys
    friend bool operator==(const KeyPress&, const KeyPress&) = default;
};

// For a controller's buttons after "jump", in order. Shift holds one down, until its key is pressed again.
inline constexpr std::string_view button_keys = "qczvbtyhop";

// From the bytes that the terminal sent.
std::optional<KeyPress> parse_key(std::string_view input);

}  // namespace helipad::terminal
