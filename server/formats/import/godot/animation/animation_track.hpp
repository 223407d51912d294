#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/math/pose.hpp"
#include "server/formats/import/godot/scene/properties.hpp"

namespace helipad::formats::godot {

// One track of a looping Animation, sampled as Godot does it. A single number is in x.
class AnimationTrack {
public:
    // `prefix` is such as "tracks/0/". Nothing for a track without keys, or whose keys are not numbers, vectors or
    // rotations.
    static std::optional<AnimationTrack> read(const GodotObject& animation, std::string_view prefix, double speed);

    [[nodiscard]] Vec3 at(double seconds) const;
    // For a track of quaternions.
    [[nodiscard]] Quat rotation_at(double seconds) const;
    [[nodiscard]] double period() const;
    // The seconds of one period at which it passes a key or starts again.
    [[nodiscard]] std::vector<double> key_times() const;
    [[nodiscard]] std::size_t size() const { return keys_.size(); }

private:
    enum class Interpolation : std::uint8_t { step, linear, cubic, bezier };

    struct Keyframe {
        double time = 0;
        Vec3 value;
        double transition = 1;
        Vec2 in, out;  // a Bézier key's handles, as time and value
        Quat rotation;
    };

    // The keys around a time, and how far that is between the middle two.
    struct Span {
        Keyframe before, from, to, after;
        double share = 0;
    };

    static std::vector<Keyframe> value_keys(PropertyValue keys);
    static std::vector<Keyframe> bezier_keys(PropertyValue keys);
    static std::vector<Keyframe> position_keys(PropertyValue keys);
    static std::vector<Keyframe> rotation_keys(PropertyValue keys);
    static Vec3 cubic(const Span& span);
    static double bezier(const Keyframe& from, const Keyframe& to, double time);
    // Beyond the ends they repeat, return or stand still.
    [[nodiscard]] Keyframe key(std::ptrdiff_t index) const;
    [[nodiscard]] double time_at(double seconds) const;
    [[nodiscard]] Span span_at(double time) const;

    std::vector<Keyframe> keys_;
    Interpolation interpolation_ = Interpolation::linear;
    bool angles_ = false;    // blended the short way round
    bool wraps_ = false;     // from the last key on to the first
    bool reflects_ = false;  // likewise, but back through the keys
    bool ping_pong_ = false;
    double length_ = 1;
    double speed_ = 1;
};

}  // namespace helipad::formats::godot
