#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/math/path.hpp"
#include "core/math/pose.hpp"
#include "core/math/track.hpp"

namespace helipad {

using Tick = std::int64_t;

// Godot's PathFollow2D, with a speed. Lengths are in the path's units.
struct PathFollow {
    std::shared_ptr<const Path> path;
    double speed = 0;
    double progress = 0;  // at the motion's first tick
    bool loop = true;
    bool ping_pong = false;  // overrides `loop`; on the way back it still faces along the path
    double wait = 0;         // seconds on reaching either end, or once a lap on a loop
    bool cubic = true;
    bool rotates = true;
    // On a plane: ahead and to the right. In 3D: to the right and up. Without `rotates`: along x and y.
    double h_offset = 0;
    double v_offset = 0;
    // On a 3D path, a further rotation about its own axes, by the share of the path that it has covered.
    std::shared_ptr<const Track> tilt;
};

// Gives a pose as a function of time, so that the server and its clients can each compute it.
// With nothing set it stands still.
struct Motion {
    Tick since = 0;
    Pose start;     // a follower takes from it only what its path does not give
    Vec3 velocity;  // unused by a follower
    Vec3 spin;      // radians a second about the world's axes; a follower adds it to the rotation from its path
    std::optional<PathFollow> follow;
    std::shared_ptr<const Track> track;  // in place of `follow` and `velocity`; its rotations turn the start's

    [[nodiscard]] bool moves() const;
    // Whether a path or a track gives its position.
    [[nodiscard]] bool has_route() const { return follow || track; }
};

struct MotionSample {
    Pose pose;
    std::optional<double> progress;  // set only for a path follower
    std::int64_t lap = 0;            // changes at a jump: along a track, or from the end of an open path to its start
};

// `seconds` count from `motion.since`.
MotionSample sample(const Motion& motion, double seconds);

// Only the distance along the path, which is cheaper.
double progress_at(const PathFollow& follow, double seconds);

// Linear velocity in metres a second, and angular velocity in radians a second, in the world's axes.
struct Velocities {
    Vec3 velocity, spin;
};

// The mean velocities over the `step` seconds that end at `seconds`. Jumps are left out.
Velocities velocities_at(const Motion& motion, double seconds, double step);

}  // namespace helipad
