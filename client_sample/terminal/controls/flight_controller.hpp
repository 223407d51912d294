#pragma once

#include <optional>

#include "client_sample/library/scene.hpp"

namespace helipad::terminal {

// A pilot's two inputs.
struct FlightInput {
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

// Computes the inputs that fly a helicopter to a goal and hold it there. The gains follow from the constants in the
// helicopter's description, so a light one and a heavy one handle alike.
class FlightController {
public:
    // Call it every frame, with the seconds since the last.
    void observe(const client::SceneEntity& vehicle, double seconds);
    [[nodiscard]] FlightInput input_for(const client::SceneEntity& vehicle, const FlightGoal& goal,
                                        double gravity) const;

private:
    struct PreviousState {
        Quat rotation;
        Vec3 velocity;
    };

    [[nodiscard]] Vec3 level_acceleration(const client::SceneEntity& vehicle, const FlightGoal& goal) const;
    [[nodiscard]] double climb_acceleration(const client::SceneEntity& vehicle, const FlightGoal& goal) const;
    [[nodiscard]] Quat camera_for(const client::SceneEntity& vehicle, Quat attitude) const;

    std::optional<PreviousState> previous_;
    Vec3 spin_;  // about the body's own axes
    Vec3 acceleration_;
};

// The same direction, and no longer than `limit`.
inline Vec3 clamp_length(Vec3 v, double limit) {
    return length(v) > limit ? normalized(v) * limit : v;
}

}  // namespace helipad::terminal
