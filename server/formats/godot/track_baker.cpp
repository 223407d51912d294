#include "server/formats/godot/track_baker.hpp"

#include <algorithm>
#include <utility>

namespace helipad::formats::godot {
namespace {

class Baker {
public:
    explicit Baker(const std::function<Vec3(double)>& position_at) : position_at_(position_at) {}

    void add_span(Track::Key from, Track::Key to) {
        // Less than a frame in Godot, where a dash as short as this is seen as a jump and its ends are never shown.
        constexpr double instant = 0.004;
        constexpr double dash = 0.25;
        if (to.seconds - from.seconds < instant) {
            if (distance(from.position, to.position) < dash) add_line(from, to);
        } else if (is_straight(from, to)) {
            add_line(from, to);
        } else {
            const double seconds = (from.seconds + to.seconds) / 2;
            const Track::Key middle{seconds, position_at_(seconds)};
            add_span(from, middle);
            add_span(middle, to);
        }
    }

    Track finish(double period) {
        if (track_.keys.empty()) track_.keys.push_back({0, position_at_(0)});
        hold_until(period);
        return std::move(track_);
    }

private:
    [[nodiscard]] bool is_straight(Track::Key from, Track::Key to) const {
        return std::ranges::all_of(std::initializer_list<double>{0.5, 0.23, 0.79, 0.07, 0.95}, [&](double share) {
            const Vec3 position = position_at_(from.seconds + (to.seconds - from.seconds) * share);
            return !(distance(position, lerp(from.position, to.position, share)) > 0.0008);
        });
    }

    void hold_until(double seconds) {
        if (track_.keys.back().seconds < seconds) track_.keys.push_back({seconds, track_.keys.back().position});
    }

    void add_line(Track::Key from, Track::Key to) {
        if (track_.keys.empty()) track_.keys.push_back({0, from.position});
        hold_until(from.seconds);
        if (distance(track_.keys.back().position, from.position) > 1e-4) track_.keys.push_back(from);
        track_.keys.push_back(to);
    }

    const std::function<Vec3(double)>& position_at_;
    Track track_;
};

}  // namespace

Track bake_track(std::vector<double> corners, double period, const std::function<Vec3(double)>& position_at) {
    // Each span is sampled just inside its ends, which tells the two sides of a jump apart.
    const double inset = period * 1e-12;
    std::erase_if(corners, [&](double seconds) { return seconds > period * (1 - 1e-7); });
    corners.push_back(period);
    std::ranges::sort(corners);
    Baker baker(position_at);
    double start = 0;
    for (const double end : corners) {
        if (end - start < period * 1e-8) continue;
        baker.add_span({start, position_at(start + inset)}, {end, position_at(end - inset)});
        start = end;
    }
    Track track = baker.finish(period);
    Vec3& last = track.keys.back().position;
    if (distance(last, track.keys.front().position) < 1e-4) last = track.keys.front().position;
    return track;
}

}  // namespace helipad::formats::godot
