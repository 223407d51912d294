#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/inputs_file.hpp"
#include "server/geometry/motion.hpp"

namespace helipad::terminal {

// What one player does on one connection, by the file's ticks.
struct Visit {
    struct Input {
        Tick tick = 0;
        v1::ClientMessage message;
    };

    std::string player;
    v1::Join join;
    Tick join_tick = 0;
    std::vector<Input> inputs;
    std::optional<Tick> leave_tick;
};

// The visits that a file of inputs describes, in order of joining. A player without a join line joins at the start,
// under its `player` name or else the default. Throws InputError.
std::vector<Visit> script_from(const std::vector<protocol::InputLine>& lines, const std::string& default_name);

}  // namespace helipad::terminal
