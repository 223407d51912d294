#include "server/geometry/track.hpp"

namespace helipad {
namespace {

struct TrackPhase {
    double rounds = 0;
    std::size_t key = 0;  // the last that it has reached
    Vec3 position;
};

TrackPhase phase_of(const Track& track, double seconds) {
    const std::vector<Track::Key>& keys = track.keys;
    const double period = keys.back().seconds;
    if (period <= 0) return {0, 0, keys.back().position};
    const double rounds = std::floor((track.start + seconds) / period);
    const double time = std::clamp(track.start + seconds - rounds * period, 0.0, period);
    const auto next = std::ranges::upper_bound(keys, time, {}, &Track::Key::seconds);
    if (next == keys.begin()) return {rounds, 0, next->position};
    const auto key = static_cast<std::size_t>(next - keys.begin()) - 1;
    const Track::Key& last = keys[key];
    if (next == keys.end()) return {rounds, key, last.position};
    return {rounds, key, lerp(last.position, next->position, (time - last.seconds) / (next->seconds - last.seconds))};
}

}  // namespace

Track::Tally& Track::Tally::operator=(const Tally& other) noexcept {
    if (this != &other) sums_.clear();
    return *this;
}

const std::vector<Track::Tally::Sum>& Track::Tally::of(const std::vector<Key>& route) const {
    constexpr double least_jump = 1e-6;
    const std::scoped_lock lock(mutex_);
    if (!sums_.empty()) return sums_;
    sums_.emplace_back();
    for (std::size_t i = 1; i <= route.size(); ++i) {
        const Vec3 way = route[i % route.size()].position - route[i - 1].position;
        const bool at_once = i == route.size() || route[i].seconds == route[i - 1].seconds;
        const Sum before = sums_.back();
        sums_.push_back(at_once && length(way) > least_jump ? Sum{before.count + 1, before.way + way} : before);
    }
    return sums_;
}

Track::Spot Track::at(double seconds) const {
    const TrackPhase phase = phase_of(*this, seconds);
    const auto& sums = tally.of(keys);
    return {phase.position, phase.rounds * sums.back().count + sums[phase.key].count};
}

Vec3 Track::travel(double from, double to) const {
    const TrackPhase first = phase_of(*this, from);
    const TrackPhase last = phase_of(*this, to);
    const auto& sums = tally.of(keys);
    const Vec3 jumped = sums.back().way * (last.rounds - first.rounds) + (sums[last.key].way - sums[first.key].way);
    return last.position - first.position - jumped;
}

}  // namespace helipad
