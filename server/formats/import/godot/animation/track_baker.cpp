#include "server/formats/import/godot/animation/track_baker.hpp"

#include <algorithm>
#include <utility>

namespace helipad::formats::godot {
namespace {

using Keyframe = Track::Keyframe;
using PoseAt = std::function<Pose(double)>;

Keyframe key_of(double seconds, const Pose& pose) {
    return {seconds, pose.position, pose.rotation};
}

// How far apart they put a point that is a metre from their origin, at most.
double gap(const Keyframe& a, const Keyframe& b) {
    return distance(a.position, b.position) + (a.rotation == b.rotation ? 0 : angle_between(a.rotation, b.rotation));
}

class TrackBaker {
public:
    explicit TrackBaker(const PoseAt& pose_at) : pose_at_(pose_at) {}

    void add_span(const Keyframe& from, const Keyframe& to) {
        // Less than a frame in Godot, where a dash as short as this is seen as a jump and its ends are never shown.
        constexpr double instant = 0.004;
        constexpr double dash = 0.25;
        if (to.seconds - from.seconds < instant) {
            if (gap(from, to) < dash) add_line(from, to);
        } else if (is_straight(from, to)) {
            add_line(from, to);
        } else {
            const double seconds = (from.seconds + to.seconds) / 2;
            const Keyframe middle = key_of(seconds, pose_at_(seconds));
            add_span(from, middle);
            add_span(middle, to);
        }
    }

    std::vector<Keyframe> finish(double period) {
        if (keys_.empty()) keys_.push_back(key_of(0, pose_at_(0)));
        hold_until(period);
        return std::move(keys_);
    }

private:
    [[nodiscard]] bool is_straight(const Keyframe& from, const Keyframe& to) const {
        return std::ranges::all_of(std::initializer_list<double>{0.5, 0.23, 0.79, 0.07, 0.95}, [&](double share) {
            const Pose pose = pose_at_(from.seconds + (to.seconds - from.seconds) * share);
            const Keyframe between{0, lerp(from.position, to.position, share),
                                   slerp(from.rotation, to.rotation, share)};
            return !(gap(key_of(0, pose), between) > 0.0008);
        });
    }

    void hold_until(double seconds) {
        if (keys_.back().seconds < seconds) keys_.push_back({seconds, keys_.back().position, keys_.back().rotation});
    }

    void add_line(const Keyframe& from, const Keyframe& to) {
        if (keys_.empty()) keys_.push_back({0, from.position, from.rotation});
        hold_until(from.seconds);
        if (gap(keys_.back(), from) > 1e-4) keys_.push_back(from);
        keys_.push_back(to);
    }

    const PoseAt& pose_at_;
    std::vector<Keyframe> keys_;
};

}  // namespace

Track bake_track(std::vector<double> corners, double period, const PoseAt& pose_at) {
    // Each span is sampled just inside its ends, which tells the two sides of a jump apart.
    const double inset = period * 1e-12;
    std::erase_if(corners, [&](double seconds) { return seconds > period * (1 - 1e-7); });
    corners.push_back(period);
    std::ranges::sort(corners);
    TrackBaker baker(pose_at);
    double start = 0;
    for (const double end : corners) {
        if (end - start < period * 1e-8) continue;
        baker.add_span(key_of(start, pose_at(start + inset)), key_of(end, pose_at(end - inset)));
        start = end;
    }
    std::vector<Keyframe> keys = baker.finish(period);
    if (gap(keys.back(), keys.front()) < 1e-4) keys.back() = {period, keys.front().position, keys.front().rotation};
    return Track(std::move(keys));
}

}  // namespace helipad::formats::godot
