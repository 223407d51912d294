#pragma once

#include <cstdint>

#include "client_sample/terminal/controls/flight_controller.hpp"
#include "client_sample/terminal/controls/keys.hpp"
#include "client_sample/terminal/query/scene_queries.hpp"

namespace helipad::terminal {

// Turns key presses into a helicopter's inputs. The keys move a target, shown as the + mark, and the helicopter flies
// to it. A target over a moving deck travels with that deck, which allows landing on a ship.
class Autopilot {
public:
    enum class Phase : std::uint8_t { parked, flying, landing };

    explicit Autopilot(const PlayerContext& context);

    void press(KeyPress key, const PlayerContext& context);
    FlightInput update(const PlayerContext& context, double gravity, double seconds);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] Vec3 target() const { return target_; }
    // The entity that the target travels with, or 0.
    [[nodiscard]] std::uint32_t deck() const { return deck_; }

private:
    void hover(const PlayerContext& context);
    void set_target(Vec3 position, const PlayerContext& context);
    void change_height(double metres, const PlayerContext& context);
    void move_target(const PlayerContext& context, double seconds);
    void update_phase(const PlayerContext& context);
    [[nodiscard]] FlightGoal goal(const PlayerContext& context) const;

    FlightController controller_;
    Phase phase_ = Phase::parked;
    Vec3 target_;
    Vec3 target_velocity_;
    std::uint32_t deck_ = 0;
    Vec3 target_on_deck_;
    Vec3 cruise_direction_;  // a direction to keep going in
    double yaw_ = 0;
    std::uint32_t teleports_ = 0;
};

}  // namespace helipad::terminal
