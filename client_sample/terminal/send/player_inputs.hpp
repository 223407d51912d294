#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math/motion.hpp"
#include "protocol/inputs_file.hpp"

namespace helipad::terminal {

// What one player does on one connection, by the file's ticks.
struct PlayerInputs {
    struct TimedInput {
        Tick tick = 0;
        v1::ClientMessage message;
    };

    std::string player;
    v1::Join join;
    Tick join_tick = 0;
    std::vector<TimedInput> inputs;
    std::optional<Tick> leave_tick;
};

// Splits a file of inputs into one entry for each join, in order of joining. A player without a join line joins at the
// start, under its `player` name or else the default. Throws InputError.
std::vector<PlayerInputs> group_inputs_by_player(const std::vector<protocol::InputLine>& lines,
                                                 const std::string& default_name);

}  // namespace helipad::terminal
