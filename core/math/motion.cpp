#include "core/math/motion.hpp"

namespace helipad {
namespace {

struct PathProgress {
    double distance = 0;
    double laps = 0;  // whole ones; negative when it runs backwards
};

double positive_remainder(double value, double period) {
    return std::clamp(value - std::floor(value / period) * period, 0.0, period);
}

// Godot's rule: a whole number of laps is the end of the path, except that zero is its start.
double wrap_distance(double distance, double length) {
    constexpr double nearly_zero = 1e-5;
    const double rest = positive_remainder(distance, length);
    return rest < nearly_zero && std::abs(distance) >= nearly_zero ? length : rest;
}

// From here on, a wait counts as the distance that the follower would have covered meanwhile.
PathProgress ping_pong_progress(const PathFollow& follow, double length, double seconds) {
    const double pace = std::abs(follow.speed);
    const double leg = length + follow.wait * pace;
    const double start = std::clamp(follow.progress, 0.0, length);
    const double phase =
        positive_remainder((follow.speed < 0 ? leg + length - start : start) + pace * seconds, 2 * leg);
    return {phase < leg ? std::min(phase, length) : std::max(length - (phase - leg), 0.0)};
}

PathProgress loop_progress(const PathFollow& follow, double length, double seconds) {
    const double start = wrap_distance(follow.progress, length);
    const double pace = std::abs(follow.speed);
    if (follow.wait * pace == 0) {
        const double travelled = start + follow.speed * seconds;
        const double distance = wrap_distance(travelled, length);
        return {distance, std::round((travelled - distance) / length)};
    }
    const bool backwards = follow.speed < 0;
    const double lap = length + follow.wait * pace;
    const double travelled = (backwards ? length - start : start) + pace * seconds;
    const double laps = std::floor(travelled / lap);
    const double distance = std::clamp(travelled - laps * lap, 0.0, length);
    return backwards ? PathProgress{length - distance, -laps} : PathProgress{distance, laps};
}

PathProgress progress_of(const PathFollow& follow, double seconds) {
    const double length = follow.path->curve.length();
    if (length == 0) return {};
    if (follow.ping_pong) return ping_pong_progress(follow, length, seconds);
    if (!follow.loop) return {std::clamp(follow.progress + follow.speed * seconds, 0.0, length)};
    const PathProgress progress = loop_progress(follow, length, seconds);
    return follow.path->curve.closed() ? PathProgress{progress.distance} : progress;
}

// Before any spin.
Pose pose_on_path(const PathFollow& follow, const Pose& start, double distance) {
    const Path& path = *follow.path;
    if (path.curve.length() == 0) return start;
    const Curve::Location location = path.curve.locate(distance);
    const Vec3 point = path.curve.position_at(location, follow.cubic);
    const Vec3 offset{follow.h_offset, follow.v_offset, 0};
    if (!follow.rotates) return {path.to_world(point + offset), start.rotation};
    if (!path.plane) {
        constexpr double almost_all = 1 - 1e-9;  // or the track would start again
        Quat rotation = path.curve.rotation_at(location);
        if (follow.tilt) rotation = rotation * follow.tilt->at(almost_all * distance / path.curve.length()).rotation;
        return {point + rotation * offset, rotation};
    }
    const Vec3 ahead = path.curve.direction_at(location);
    const Vec3 side{-ahead.y, ahead.x, 0};
    const double heading = ahead == Vec3{} ? 0 : std::atan2(ahead.y, ahead.x);
    return {path.to_world(point + ahead * offset.x + side * offset.y), path.plane->rotation_for(heading)};
}

Velocities pose_delta(const Pose& from, const Pose& to) {
    return {to.position - from.position,
            from.rotation == to.rotation ? Vec3{} : rotation_vector(to.rotation * inverse(from.rotation))};
}

// What a follower travelled and turned between two points of its progress, without the jumps.
Velocities path_delta(const PathFollow& follow, const Pose& start, PathProgress from, PathProgress to) {
    const auto at = [&](double distance) { return pose_on_path(follow, start, distance); };
    if (from.laps == to.laps) return pose_delta(at(from.distance), at(to.distance));
    const double length = follow.path->curve.length();
    const Pose exit = at(to.laps > from.laps ? length : 0);
    const Pose entry = at(to.laps > from.laps ? 0 : length);
    const Velocities before = pose_delta(at(from.distance), exit);
    const Velocities after = pose_delta(entry, at(to.distance));
    const Vec3 whole_laps = (exit.position - entry.position) * (std::abs(to.laps - from.laps) - 1);
    return {before.velocity + whole_laps + after.velocity, before.spin + after.spin};
}

}  // namespace

bool Motion::moves() const {
    if (spin != Vec3{} || track) return true;
    return follow ? follow->speed != 0 && follow->path->curve.length() > 0 : velocity != Vec3{};
}

MotionSample sample(const Motion& motion, double seconds) {
    constexpr double most_laps = 1e18;  // fits in 64 bits
    MotionSample result;
    if (motion.follow) {
        const PathProgress progress = progress_of(*motion.follow, seconds);
        result.pose = pose_on_path(*motion.follow, motion.start, progress.distance);
        result.progress = progress.distance;
        result.lap = static_cast<std::int64_t>(std::clamp(progress.laps, -most_laps, most_laps));
    } else if (motion.track) {
        const Track::Sample on_track = motion.track->at(seconds);
        result.pose = {on_track.position, motion.start.rotation};
        if (motion.track->turns) result.pose.rotation = on_track.rotation * motion.start.rotation;
        result.lap = static_cast<std::int64_t>(std::clamp(on_track.jumps, -most_laps, most_laps));
    } else {
        result.pose = {motion.start.position + motion.velocity * seconds, motion.start.rotation};
    }
    if (motion.spin != Vec3{})
        result.pose.rotation = rotation_from_vector(motion.spin * seconds) * result.pose.rotation;
    return result;
}

double progress_at(const PathFollow& follow, double seconds) {
    return progress_of(follow, seconds).distance;
}

Velocities velocities_at(const Motion& motion, double seconds, double step) {
    if (!motion.has_route()) return {motion.velocity, motion.spin};
    const auto change_on_route = [&]() -> Velocities {
        const double from = seconds - step;
        if (!motion.follow) return {motion.track->displacement(from, seconds), motion.track->turn(from, seconds)};
        const PathFollow& follow = *motion.follow;
        return path_delta(follow, motion.start, progress_of(follow, from), progress_of(follow, seconds));
    };
    const Velocities change = change_on_route();
    return {change.velocity / step, motion.spin + rotation_from_vector(motion.spin * seconds) * change.spin / step};
}

}  // namespace helipad
