#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "server/formats/import/godot/scene/properties.hpp"

namespace helipad::formats::godot {

// One track of a looping Animation, sampled as Godot does it. A single number is in x.
class AnimationTrack {
public:
    // `prefix` is such as "tracks/0/". Nothing for a track without keys, or whose keys are not numbers or vectors.
    static std::optional<AnimationTrack> read(const GodotObject& animation, std::string_view prefix, double speed);

    [[nodiscard]] Vec3 at(double seconds) const;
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
    };

    static std::vector<Keyframe> value_keys(PropertyValue keys);
    static std::vector<Keyframe> bezier_keys(PropertyValue keys);
    static std::vector<Keyframe> position_keys(PropertyValue keys);
    static double bezier(const Keyframe& from, const Keyframe& to, double time);
    // Beyond the ends they repeat or stand still.
    [[nodiscard]] Keyframe key(std::ptrdiff_t index) const;

    std::vector<Keyframe> keys_;
    Interpolation interpolation_ = Interpolation::linear;
    bool angles_ = false;  // blended the short way round
    bool wraps_ = false;   // from the last key on to the first
    bool ping_pong_ = false;
    double length_ = 1;
    double speed_ = 1;
};

}  // namespace helipad::formats::godot
