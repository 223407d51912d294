#include "client_sample/terminal/bots/bot_inputs.hpp"

#include <algorithm>
#include <numbers>

namespace helipad::terminal {

BotInputs bot_inputs(std::size_t index, std::int64_t frame, std::optional<BotFlightState> piloting) {
    constexpr double turn_speed = 0.25;
    constexpr double pilot_pitch = -12 * std::numbers::pi / 180;
    constexpr double cruise_height = 15;
    constexpr int frames_per_camera = bot_frame_rate / 10;
    constexpr int frames_per_jump = 3 * bot_frame_rate;

    BotInputs inputs{.steer = {0, 1}, .jump = !piloting && frame % frames_per_jump == 0};
    if (piloting) {
        inputs.steer.y = std::clamp(0.1 * (cruise_height - piloting->height) - 0.3 * piloting->climb_rate, -1.0, 1.0);
    }
    if (frame % frames_per_camera == 0) {
        const double yaw = static_cast<double>(index) + turn_speed * static_cast<double>(frame) / bot_frame_rate;
        inputs.camera = yaw_rotation(yaw, piloting ? pilot_pitch : 0);
    }
    return inputs;
}

}  // namespace helipad::terminal
