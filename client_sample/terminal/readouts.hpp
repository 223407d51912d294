#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client_sample/terminal/pilot.hpp"
#include "client_sample/terminal/survey.hpp"

// The game's lines of text. All are safe to print.
namespace helipad::terminal {

// Altitude, height above what is below, speed, climb rate and heading.
std::string instruments(const Situation& situation);
// What the player is doing, such as "standing on ferry". `pilot` is null for anyone else.
std::string activity(const Situation& situation, const Pilot* pilot);
// What the player might do next, or nothing.
std::string prompt(const Situation& situation, const Pilot* pilot, double ride_reach);

struct KeyHint {
    std::string keys, meaning;
};

// The keys that work now.
std::vector<KeyHint> key_hints(const Situation& situation);

struct Notice {
    std::string text;
    bool bad = false;
    std::string topic;  // if it has one, it replaces an earlier notice of the same
};

// A line about an event or a refusal, if it is worth one.
std::optional<Notice> notice_of(const v1::ServerMessage& message, const client::Scene& scene, std::uint32_t player);

}  // namespace helipad::terminal
