#pragma once

#include "client_sample/terminal/keys.hpp"
#include "protocol/time.hpp"

namespace helipad::terminal {

// Turns key presses into the plain controls of a vehicle whose rules only its script knows.
class Driver {
public:
    struct Controls {
        Vec2 steer;
        double additional_axis = 0;
        Quat camera;
    };

    explicit Driver(double yaw) : yaw_(yaw) {}

    void press(Key key, Time now);
    [[nodiscard]] Controls controls(Time now) const;

private:
    struct Axis {
        double value = 0;
        Time until;

        // The opposite of a push in progress stops it.
        void push(double towards, Time now, Time end);
        [[nodiscard]] double at(Time now) const { return now < until ? value : 0; }
    };

    Axis right_, forward_, additional_;
    double yaw_;
    double pitch_ = 0;
};

}  // namespace helipad::terminal
