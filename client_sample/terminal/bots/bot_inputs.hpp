#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/math/pose.hpp"

namespace helipad::terminal {

inline constexpr int bot_frame_rate = 30;

struct BotFlightState {
    double height = 0;
    double climb_rate = 0;
};

struct BotInputs {
    Vec2 steer;
    std::optional<Quat> camera;
    bool jump = false;
};

// What bot `index` sends in a frame, counting from 1. Bots on foot and in the air both go round in circles, each from
// its own heading. The crowd benchmark depends on every number here.
BotInputs bot_inputs(std::size_t index, std::int64_t frame, std::optional<BotFlightState> piloting);

}  // namespace helipad::terminal
