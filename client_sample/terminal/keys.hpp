#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "server/geometry/vector.hpp"

namespace helipad::terminal {

// A terminal tells of presses and their repeats, never of a release. So a press means a short move, repeats join up
// into a long one, and Shift means "keep going".
enum class Action : std::uint8_t {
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
    zoom_in,
    zoom_out,
    quit
};

struct Key {
    Action action = Action::stop;
    Vec3 direction;  // of a step, keep_going or look; north is -Z, and up on the map
    friend bool operator==(const Key&, const Key&) = default;
};

// From the bytes that the terminal sent.
std::optional<Key> key_from(std::string_view input);

}  // namespace helipad::terminal
