#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/terminal/controls/autopilot.hpp"
#include "client_sample/terminal/controls/button_controls.hpp"
#include "client_sample/terminal/controls/vehicle_controls.hpp"
#include "client_sample/terminal/controls/walk_controls.hpp"
#include "client_sample/terminal/map/map.hpp"
#include "client_sample/terminal/play/hud_text.hpp"

namespace helipad::terminal {

// The text around the map.
struct HudText {
    std::string title, network;
    bool resuming = false;
    std::string instruments, activity, prompt;
    std::vector<KeyHint> keys;
};

// The logic of the `play` command, without the terminal or the clock: it takes keys and the time, and gives the map and
// the HUD.
class PlayMode {
public:
    explicit PlayMode(client::Client& client) : client_(client) {}

    void press(KeyPress key, Time now);
    void update(Time now);

    [[nodiscard]] Canvas draw_map(int columns, int rows) const;
    [[nodiscard]] HudText hud_text() const;

private:
    struct TimedToast {
        Toast toast;
        Time time;
    };

    [[nodiscard]] std::optional<PlayerContext> context() const;
    [[nodiscard]] std::optional<Plane> side_plane() const;
    // Of the controller that the player's inputs go to, in the order of button_keys.
    [[nodiscard]] std::vector<std::string> own_buttons(const PlayerContext& player) const;
    void hold_buttons(const PlayerContext& player, Time now);
    void press_movement_key(KeyPress key, const PlayerContext& player, Time now);
    void press_item_key(KeyAction action, const PlayerContext& player, Time now);
    void steer(const PlayerContext& player, Time now);
    void read_messages(Time now);
    void measure_traffic(Time now);

    client::Client& client_;
    client::Scene scene_;
    Time updated_at_;
    WalkControls walk_controls_;
    ButtonControls button_controls_;
    std::optional<Autopilot> autopilot_;
    std::optional<VehicleControls> vehicle_controls_;
    std::optional<Time> using_until_;
    Zoom zoom_;
    std::deque<TimedToast> toasts_;
    Time traffic_since_;
    std::uint64_t bytes_before_ = 0;
    double kilobits_per_second_ = 0;
};

}  // namespace helipad::terminal
