#pragma once

#include <optional>

#include "client_sample/library/scene.hpp"

namespace helipad::terminal {

// A pilot's two inputs.
struct Stick {
    double collective = 0;  // steer's y
    Quat camera;
};

struct FlightGoal {
    Vec3 position;
    Vec3 velocity;  // of that position
    double yaw = 0;
    double max_descent = 0;  // metres a second
    double max_tilt = 0;
};

// Works a helicopter's stick so that it flies to a goal and stays there. The gains follow from the constants in the
// helicopter's description, so a light one and a heavy one handle alike.
class Stabiliser {
public:
    // Call it every frame, with the seconds since the last.
    void observe(const client::SceneEntity& craft, double seconds);
    [[nodiscard]] Stick stick_for(const client::SceneEntity& craft, const FlightGoal& goal, double gravity) const;

private:
    struct Sample {
        Quat rotation;
        Vec3 velocity;
    };

    [[nodiscard]] Vec3 level_acceleration(const client::SceneEntity& craft, const FlightGoal& goal) const;
    [[nodiscard]] double climb_acceleration(const client::SceneEntity& craft, const FlightGoal& goal) const;
    [[nodiscard]] Quat camera_for(const client::SceneEntity& craft, Quat attitude) const;

    std::optional<Sample> before_;
    Vec3 spin_;  // about the body's own axes
    Vec3 acceleration_;
};

// The same direction, and no longer than `limit`.
inline Vec3 at_most(Vec3 v, double limit) {
    return length(v) > limit ? normalized(v) * limit : v;
}

}  // namespace helipad::terminal
