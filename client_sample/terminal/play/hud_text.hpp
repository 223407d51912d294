#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client_sample/terminal/controls/autopilot.hpp"
#include "client_sample/terminal/query/scene_queries.hpp"

// The text of the HUD. All are safe to print.
namespace helipad::terminal {

// Altitude, height above what is below, speed, climb rate and heading.
std::string instruments_text(const PlayerContext& context);
// What the player is doing, such as "standing on ferry". `autopilot` is null unless the player flies a helicopter.
std::string activity_text(const PlayerContext& context, const Autopilot* autopilot);
// What the player might do next, or nothing.
std::string prompt_text(const PlayerContext& context, const Autopilot* autopilot, double ride_reach);

struct KeyHint {
    std::string keys, meaning;
};

// The keys that work now.
std::vector<KeyHint> key_hints(const PlayerContext& context, const std::vector<std::string>& buttons);

struct Toast {
    std::string text;
    bool is_error = false;
    std::string topic;  // if it has one, it replaces an earlier toast with that topic
};

// The toast for an event or a refusal, if it has one.
std::optional<Toast> toast_for(const v1::ServerMessage& message, const client::Scene& scene, std::uint32_t player);

}  // namespace helipad::terminal
