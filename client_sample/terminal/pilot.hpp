#pragma once

#include <cstdint>

#include "client_sample/terminal/keys.hpp"
#include "client_sample/terminal/stabiliser.hpp"
#include "client_sample/terminal/survey.hpp"

namespace helipad::terminal {

// Turns key presses into a helicopter's stick. The keys move a mark, and the helicopter flies to it. A mark that is
// put over a moving deck travels with that deck, which is how one lands on a ship.
class Pilot {
public:
    enum class Phase : std::uint8_t { parked, flying, landing };

    explicit Pilot(const Situation& situation);

    void press(Key key, const Situation& situation);
    Stick update(const Situation& situation, double gravity, double seconds);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] Vec3 mark() const { return mark_; }
    // The entity that the mark travels with, or 0.
    [[nodiscard]] std::uint32_t deck() const { return deck_; }

private:
    void hover(const Situation& situation);
    void put_mark(Vec3 position, const Situation& situation);
    void change_height(double metres, const Situation& situation);
    void move_mark(const Situation& situation, double seconds);
    void update_phase(const Situation& situation);
    [[nodiscard]] FlightGoal goal(const Situation& situation) const;

    Stabiliser stabiliser_;
    Phase phase_ = Phase::parked;
    Vec3 mark_;
    Vec3 mark_velocity_;
    std::uint32_t deck_ = 0;
    Vec3 mark_on_deck_;
    Vec3 cruise_;  // a direction to keep going in
    double yaw_ = 0;
    std::uint32_t teleports_ = 0;
};

}  // namespace helipad::terminal
