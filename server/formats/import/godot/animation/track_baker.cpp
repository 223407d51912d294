#include "server/formats/import/godot/animation/track_baker.hpp"

#include <algorithm>
#include <utility>

namespace helipad::formats::godot {
namespace {

class TrackBaker {
public:
    explicit TrackBaker(const std::function<Vec3(double)>& position_at) : position_at_(position_at) {}

    void add_span(Track::Keyframe from, Track::Keyframe to) {
        // Less than a frame in Godot, where a dash as short as this is seen as a jump and its ends are never shown.
        constexpr double instant = 0.004;
        constexpr double dash = 0.25;
        if (to.seconds - from.seconds < instant) {
            if (distance(from.position, to.position) < dash) add_line(from, to);
        } else if (is_straight(from, to)) {
            add_line(from, to);
        } else {
            const double seconds = (from.seconds + to.seconds) / 2;
            const Track::Keyframe middle{seconds, position_at_(seconds)};
            add_span(from, middle);
            add_span(middle, to);
        }
    }

    std::vector<Track::Keyframe> finish(double period) {
        if (keys_.empty()) keys_.push_back({0, position_at_(0)});
        hold_until(period);
        return std::move(keys_);
    }

private:
    [[nodiscard]] bool is_straight(Track::Keyframe from, Track::Keyframe to) const {
        return std::ranges::all_of(std::initializer_list<double>{0.5, 0.23, 0.79, 0.07, 0.95}, [&](double share) {
            const Vec3 position = position_at_(from.seconds + (to.seconds - from.seconds) * share);
            return !(distance(position, lerp(from.position, to.position, share)) > 0.0008);
        });
    }

    void hold_until(double seconds) {
        if (keys_.back().seconds < seconds) keys_.push_back({seconds, keys_.back().position});
    }

    void add_line(Track::Keyframe from, Track::Keyframe to) {
        if (keys_.empty()) keys_.push_back({0, from.position});
        hold_until(from.seconds);
        if (distance(keys_.back().position, from.position) > 1e-4) keys_.push_back(from);
        keys_.push_back(to);
    }

    const std::function<Vec3(double)>& position_at_;
    std::vector<Track::Keyframe> keys_;
};

}  // namespace

Track bake_track(std::vector<double> corners, double period, const std::function<Vec3(double)>& position_at) {
    // Each span is sampled just inside its ends, which tells the two sides of a jump apart.
    const double inset = period * 1e-12;
    std::erase_if(corners, [&](double seconds) { return seconds > period * (1 - 1e-7); });
    corners.push_back(period);
    std::ranges::sort(corners);
    TrackBaker baker(position_at);
    double start = 0;
    for (const double end : corners) {
        if (end - start < period * 1e-8) continue;
        baker.add_span({start, position_at(start + inset)}, {end, position_at(end - inset)});
        start = end;
    }
    std::vector<Track::Keyframe> keys = baker.finish(period);
    Vec3& last = keys.back().position;
    if (distance(last, keys.front().position) < 1e-4) last = keys.front().position;
    return Track(std::move(keys));
}

}  // namespace helipad::formats::godot
