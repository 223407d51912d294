#pragma once

#include "client_sample/terminal/controls/keys.hpp"
#include "core/base/time.hpp"

namespace helipad::terminal {

// Turns key presses into raw inputs for a scripted vehicle, whose handling the client does not know.
class VehicleControls {
public:
    struct Input {
        Vec2 steer;
        double additional_axis = 0;
        Quat camera;
    };

    explicit VehicleControls(double yaw) : yaw_(yaw) {}

    void press(KeyPress key, Time now);
    [[nodiscard]] Input input_at(Time now) const;

private:
    struct KeyAxis {
        double value = 0;
        Time until;

        // Pushing the opposite way cancels a push in progress.
        void push(double towards, Time now, Time end);
        [[nodiscard]] double at(Time now) const { return now < until ? value : 0; }
    };

    KeyAxis right_, forward_, additional_axis_;
    double yaw_;
    double pitch_ = 0;
};

}  // namespace helipad::terminal
