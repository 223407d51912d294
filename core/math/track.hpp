#pragma once

#include <vector>

#include "core/math/pose.hpp"

namespace helipad {

// Keyframes with linear interpolation. It loops after the last key.
class Track {
public:
    struct Keyframe {
        double seconds = 0;
        Vec3 position;
        Quat rotation;
    };
    struct Sample {
        Vec3 position;
        double jumps = 0;  // how many it has made, those back to its first key included
        Quat rotation;
    };

    explicit Track(std::vector<Keyframe> keyframes, double start_seconds = 0);

    // `seconds` count from the motion's first tick. There must be a key.
    [[nodiscard]] Sample at(double seconds) const;
    // How far it goes between two times, apart from its jumps.
    [[nodiscard]] Vec3 displacement(double from, double to) const;
    // Likewise how far it turns, as a rotation vector, for times that are close together.
    [[nodiscard]] Vec3 turn(double from, double to) const;

    const std::vector<Keyframe> keys;  // from 0 seconds on, never falling; two at one time make a jump
    const double start;                // the seconds that had run at the motion's first tick
    const bool turns;                  // any key has a rotation

private:
    struct JumpTotal {
        double count = 0;
        Vec3 offset;
    };
    std::vector<JumpTotal> jump_totals_;  // up to each key, and last for a whole loop
};

}  // namespace helipad
