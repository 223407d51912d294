#include "server/formats/import/godot/animation/follower_posture.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "server/formats/import/godot/animation/track_baker.hpp"
#include "server/formats/import/godot/scene/transform.hpp"

namespace helipad::formats::godot {
namespace {

constexpr double almost_parallel = 1 - 1e-5;
constexpr Vec3 minus_z{0, 0, -1};

Quat looking_at(Vec3 forward) {
    const Vec3 up = std::abs(forward.y) > almost_parallel ? right_axis : up_axis;
    const Vec3 x = normalized(cross(forward, up));
    return Affine{x, cross(x, forward), -forward}.rotation();
}

// The shortest turn from one unit vector to another.
Quat turn_between(Vec3 from, Vec3 to) {
    const Vec3 axis = cross(from, to);
    return length(axis) < 1e-12 ? Quat{}
                                : rotation_from_vector(normalized(axis) * std::atan2(length(axis), dot(from, to)));
}

// One for each baked point. The up vector is carried along without twisting, except that a loop ends as it starts.
std::vector<Quat> frames_of(const Curve& curve, bool carries_up) {
    const std::span<const double> distances = curve.baked_distances();
    std::vector<Quat> frames;
    for (std::size_t i = 0; i < distances.size(); ++i) {
        const Vec3 forward = curve.direction_at(i == 0 ? Curve::Location{} : Curve::Location{i - 1, 1});
        frames.push_back(i == 0 || !carries_up
                             ? looking_at(forward)
                             : normalized(turn_between(frames.back() * minus_z, forward) * frames.back()));
    }
    if (!carries_up || !curve.closed() || dot(frames.front() * minus_z, frames.back() * minus_z) < almost_parallel)
        return frames;
    const double twist = rotation_vector(inverse(frames.back()) * frames.front()).z;
    for (std::size_t i = 0; i < frames.size(); ++i)
        frames[i] = frames[i] * rotation_from_vector({0, 0, twist * distances[i] / curve.length()});
    return frames;
}

Quat in_rotation_mode(Quat frame, int mode) {
    constexpr int y = 1;
    constexpr int xy = 2;
    constexpr int oriented = 4;
    if (mode == oriented) return looking_at(frame * minus_z);
    const Vec3 angles = angles_of(affine_of({{}, frame}));
    return mode == y ? yaw_rotation(angles.y) : mode == xy ? yaw_rotation(angles.y, angles.x) : frame;
}

// After the last anchor of a closed curve comes the first again.
double tilt_at(std::span<const double> tilts, double parameter) {
    if (tilts.empty()) return 0;
    const auto anchor = static_cast<std::size_t>(parameter);
    return std::lerp(tilts[anchor % tilts.size()], tilts[(anchor + 1) % tilts.size()],
                     parameter - static_cast<double>(anchor));
}

}  // namespace

std::shared_ptr<const Track> tilt_of_follower(const Curve& curve, const GodotObject& resource,
                                              const GodotObject& follower) {
    const std::vector<Quat> frames = frames_of(curve, resource["up_vector_enabled"].boolean(true));
    const auto tilts = follower["tilt_enabled"].boolean(true) ? resource["_data"].entry("tilts").numbers(1)
                                                              : std::span<const double>{};
    const int mode = follower["rotation_mode"].integer(3);
    const Quat front = follower["use_model_front"].boolean(false) ? yaw_rotation(std::numbers::pi) : Quat{};
    return bake_tilt(curve, [&](double share) {
        const Curve::Location location = curve.locate(share * curve.length());
        const Quat frame = slerp(frames[location.index], frames[location.index + 1], location.fraction);
        return rotation_from_vector(frame * minus_z * tilt_at(tilts, curve.parameter_at(location))) *
               in_rotation_mode(frame, mode) * front;
    });
}

std::shared_ptr<const Track> bake_tilt(const Curve& curve, const std::function<Quat(double)>& rotation_at) {
    // The baker goes by seconds. At this pace it resolves a few parts of each baked interval, and of the longest curves
    // few enough for a message.
    const double period = std::min(0.05 * static_cast<double>(curve.baked_distances().size()), 16.0);
    std::vector<double> corners;
    for (int i = 1; i * 0.4 < period; ++i) corners.push_back(i * 0.4);
    std::vector<Track::Keyframe> keys =
        bake_track(std::move(corners), period, [&](double seconds) {
            const double share = seconds / period;
            return Pose{{}, inverse(curve.rotation_at(curve.locate(share * curve.length()))) * rotation_at(share)};
        }).keys;
    if (std::ranges::all_of(keys, [](const Track::Keyframe& key) { return angle_between(key.rotation, {}) < 1e-3; }))
        return nullptr;
    for (Track::Keyframe& key : keys) key.seconds /= period;
    return std::make_shared<const Track>(std::move(keys));
}

}  // namespace helipad::formats::godot
