#include "client_sample/terminal/play/hud_text.hpp"

#include <array>
#include <cctype>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client_sample/terminal/controls/keys.hpp"
#include "client_sample/terminal/play/scoreboard.hpp"
#include "core/base/text.hpp"

namespace helipad::terminal {
namespace {

using client::Stance;

// To a tenth, and never -0.0.
double round_to_tenth(double value) {
    return std::round(value * 10) / 10 + 0.0;
}

const char* compass_point(double yaw) {
    constexpr std::array points{"N", "NW", "W", "SW", "S", "SE", "E", "NE"};
    return points[static_cast<std::size_t>(std::lround(yaw / (std::numbers::pi / 4))) % points.size()];
}

std::string name_below(const PlayerContext& context) {
    if (!context.below) return "nothing";
    return context.below->entity == nullptr ? "tiles" : display_name(root_of(context.scene, *context.below->entity));
}

std::string name_by_id(const client::Scene& scene, std::uint32_t id, const char* unknown) {
    const client::SceneEntity* entity = scene.find(id);
    return entity == nullptr ? unknown : display_name(root_of(scene, *entity));
}

std::string pilot_activity(const PlayerContext& context, const Autopilot& autopilot) {
    const std::string vehicle = display_name(context.body);
    if (autopilot.phase() == Autopilot::Phase::parked)
        return fmt::format("{} landed on {}", vehicle, name_below(context));
    const std::string activity = autopilot.phase() == Autopilot::Phase::landing ? "landing" : "flying";
    if (autopilot.deck() == 0) return fmt::format("{} {} over {}", activity, vehicle, name_below(context));
    return fmt::format("{} {}, following {}", activity, vehicle, name_by_id(context.scene, autopilot.deck(), "a deck"));
}

// A string is shown alone, and any other value after the message's type.
Toast script_toast(const v1::ScriptMessage& message) {
    const std::string type = printable(message.type());
    const std::string text = format_value(message.arg());
    if (text.empty()) return {type, false, type};
    return {message.arg().has_string_value() ? text : type + ": " + text, false, type};
}

std::string on_foot_prompt(const PlayerContext& context, double reach) {
    std::vector<std::string> prompts;
    const Vec3 feet = context.self.pose.position;
    const client::SceneEntity* vehicle = nearest_free_vehicle(context.scene, feet);
    if (vehicle != nullptr && distance(vehicle->pose.position, feet) <= reach) {
        prompts.push_back("E boards " + display_name(*vehicle));
    }
    const ItemsInReach items = items_in_reach(context, reach);
    if (items.to_interact_with != nullptr) prompts.push_back("I works " + display_name(*items.to_interact_with));
    if (items.held != nullptr) {
        prompts.push_back(fmt::format("U uses {}, G drops it", display_name(*items.held)));
    } else if (items.to_grab != nullptr) {
        prompts.push_back("G grabs " + display_name(*items.to_grab));
    }
    return fmt::format("{}", fmt::join(prompts, ", "));
}

std::optional<Toast> event_toast(const v1::Event& event, const client::Scene& scene, std::uint32_t player) {
    const auto player_name = [&](std::uint32_t id) { return id == player ? "You" : name_by_id(scene, id, "Someone"); };
    const auto vehicle = [&](const v1::SeatChange& change) { return name_by_id(scene, change.vehicle(), "a vehicle"); };
    switch (event.body_case()) {
        case v1::Event::kBoarded:
            return Toast{fmt::format("{} boarded {}{}", player_name(event.boarded().player()), vehicle(event.boarded()),
                                     event.boarded().seat() == 0 ? "" : " as a passenger")};
        case v1::Event::kDismounted:
            return Toast{
                fmt::format("{} got out of {}", player_name(event.dismounted().player()), vehicle(event.dismounted()))};
        case v1::Event::kMobHit:
            if (event.mob_hit().player() != player) return std::nullopt;
            return Toast{fmt::format("You were hit by {}", name_by_id(scene, event.mob_hit().mob(), "a mob")), true};
        case v1::Event::kTileEntered:
            if (event.tile_entered().entity() != player || event.tile_entered().tile().empty()) return std::nullopt;
            return Toast{fmt::format("You touched {}", printable(event.tile_entered().tile()))};
        case v1::Event::kScriptMessage:
            return script_toast(event.script_message());
        default:
            return std::nullopt;
    }
}

Toast refusal_toast(const v1::Refusal& refusal) {
    const std::string times = refusal.count() > 1 ? fmt::format(" {} times", refusal.count()) : "";
    const std::string detail = refusal.detail().empty() ? "" : ": " + refusal.detail();
    return {printable(fmt::format("{} refused{} ({}){}", refusal.message(), times,
                                  v1::Refusal::Reason_Name(refusal.reason()), detail)),
            true};
}

}  // namespace

std::string instruments_text(const PlayerContext& context) {
    const client::SceneEntity& body = context.body;
    const std::string above = context.below ? fmt::format("{:5.1f} m", context.clearance()) : "    -  ";
    return fmt::format("altitude {:5.1f} m  height {}  speed {:4.1f} m/s  climb {:+4.1f} m/s  facing {}",
                       round_to_tenth(context.altitude), above, length(horizontal(body.velocity)),
                       round_to_tenth(body.velocity.y), compass_point(yaw_of(body.pose.rotation)));
}

std::string activity_text(const PlayerContext& context, const Autopilot* autopilot) {
    if (autopilot != nullptr) return pilot_activity(context, *autopilot);
    if (context.driving()) return "driving " + display_name(context.body);
    if (context.seated()) return "passenger in " + display_name(context.body);
    if (context.self.stance == Stance::climbing) return "climbing";
    if (context.self.stance == Stance::airborne) return "in the air";
    if (context.self.carrier != 0) return "riding " + name_by_id(context.scene, context.self.carrier, "a deck");
    const bool on_it = context.below && context.altitude - context.below->height < 0.5;
    return on_it ? "standing on " + name_below(context) : "standing";
}

std::string prompt_text(const PlayerContext& context, const Autopilot* autopilot, double ride_reach) {
    if (autopilot != nullptr) {
        if (autopilot->phase() == Autopilot::Phase::parked) return "R takes off, E gets out";
        const bool target_over_water = context.over_water() && autopilot->deck() == 0;
        if (autopilot->phase() == Autopilot::Phase::landing)
            return target_over_water ? "move the + off the water" : "R goes back up";
        return autopilot->deck() != 0 ? "L lands on the deck" : "the keys move the + to fly to";
    }
    if (context.seated()) return "";
    if (context.self.stance == Stance::climbing)
        return context.side_view ? "W is up, S is down" : "towards the ladder is up, away is down";
    return on_foot_prompt(context, ride_reach);
}

std::vector<KeyHint> key_hints(const PlayerContext& context, const std::vector<std::string>& buttons) {
    std::vector<KeyHint> hints{{"E", "get out"}};
    if (context.driving()) {
        hints = {{"WASD", "steer"}, {"Shift", "hold"}, {"R/F", "extra axis"}, {"J/K", "turn"},
                 {"N/M", "tilt"},   {"X", "centre"},   {"E", "out"}};
    } else if (context.piloting()) {
        hints = {{"WASD", "fly"}, {"Shift", "cruise"}, {"X", "hover"}, {"R/F", "up/down"}, {"L", "land"}, {"E", "out"}};
    } else if (!context.seated() && context.side_view) {
        hints = {{"A/D", "run"}, {"W/S", "climb"}, {"Shift", "keep going"}, {"Space", "jump"}, {"S, Space", "drop"}};
    } else if (!context.seated()) {
        hints = {{"WASD", "walk"}, {"Shift", "keep going"}, {"X", "stop"}, {"Space", "jump"}, {"E", "board"}};
    }
    for (std::size_t index = 0; index < buttons.size(); ++index)
        hints.push_back(
            {std::string(1, static_cast<char>(std::toupper(button_keys[index]))), printable(buttons[index])});
    hints.insert(hints.end(), {{"+/-", "zoom"}, {"Esc", "quit"}});
    return hints;
}

std::optional<Toast> toast_for(const v1::ServerMessage& message, const client::Scene& scene, std::uint32_t player) {
    if (message.has_refusal()) return refusal_toast(message.refusal());
    if (const std::uint64_t lost = message.welcome().notices_lost(); lost > 0)
        return Toast{fmt::format("you missed {} messages while you were away", lost), true};
    return message.has_event() ? event_toast(message.event(), scene, player) : std::nullopt;
}

}  // namespace helipad::terminal
