#pragma once

#include <array>

#include "client_sample/library/scene.hpp"
#include "client_sample/terminal/controls/keys.hpp"
#include "core/base/time.hpp"

namespace helipad::terminal {

// Turns key presses into the steering of a character on foot.
class WalkControls {
public:
    struct Input {
        Vec2 steer;
        double yaw = 0;
    };

    void press(KeyPress key, Time now);
    Input update(client::Stance stance, Time now);
    // In a side-scroller, where north is up a ladder and south is down.
    Vec2 update_side_view(client::Stance stance, Time now);

private:
    // One for east and west and one for north and south, so that two keys make a diagonal.
    struct KeyPush {
        Vec3 direction;
        double strength = 0;
        Time until;
    };

    [[nodiscard]] Vec3 wish_direction(Time now) const;
    void update_stance(client::Stance stance, Time now);
    void step(Vec3 direction, Time now);

    std::array<KeyPush, 2> pushes_;
    Vec3 run_direction_;
    Vec3 jump_direction_;  // kept until the landing, because pressing Space ends a held key's repeats
    client::Stance stance_ = client::Stance::none;
    Time jumped_at_;
    Time crouched_until_;  // a jump before then is a drop through a ledge
    double yaw_ = 0;
};

}  // namespace helipad::terminal
