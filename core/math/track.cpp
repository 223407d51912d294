#include "core/math/track.hpp"

namespace helipad {
namespace {

struct TrackPhase {
    double loops = 0;
    std::size_t key = 0;  // the last that it has reached
    Vec3 position;
    Quat rotation;
};

TrackPhase phase_of(const Track& track, double seconds) {
    const std::vector<Track::Keyframe>& keys = track.keys;
    const double period = keys.back().seconds;
    if (period <= 0) return {0, 0, keys.back().position, keys.back().rotation};
    const double loops = std::floor((track.start + seconds) / period);
    const double time = std::clamp(track.start + seconds - loops * period, 0.0, period);
    const auto next = std::ranges::upper_bound(keys, time, {}, &Track::Keyframe::seconds);
    if (next == keys.begin()) return {loops, 0, next->position, next->rotation};
    const auto key = static_cast<std::size_t>(next - keys.begin()) - 1;
    const Track::Keyframe& last = keys[key];
    if (next == keys.end()) return {loops, key, last.position, last.rotation};
    const double share = (time - last.seconds) / (next->seconds - last.seconds);
    return {loops, key, lerp(last.position, next->position, share),
            track.turns ? slerp(last.rotation, next->rotation, share) : Quat{}};
}

}  // namespace

Track::Track(std::vector<Keyframe> keyframes, double start_seconds)
    : keys(std::move(keyframes)),
      start(start_seconds),
      turns(std::ranges::any_of(keys, [](const Keyframe& key) { return key.rotation != Quat{}; })),
      jump_totals_(1) {
    constexpr double least_jump = 1e-6;
    constexpr double least_turn = 1e-3;
    for (std::size_t i = 1; i <= keys.size(); ++i) {
        const Vec3 offset = keys[i % keys.size()].position - keys[i - 1].position;
        const bool at_once = i == keys.size() || keys[i].seconds == keys[i - 1].seconds;
        const bool snaps = turns && angle_between(keys[i % keys.size()].rotation, keys[i - 1].rotation) > least_turn;
        const JumpTotal before = jump_totals_.back();
        jump_totals_.push_back(at_once && (snaps || length(offset) > least_jump)
                                   ? JumpTotal{before.count + 1, before.offset + offset}
                                   : before);
    }
}

Track::Sample Track::at(double seconds) const {
    const TrackPhase phase = phase_of(*this, seconds);
    return {phase.position, phase.loops * jump_totals_.back().count + jump_totals_[phase.key].count, phase.rotation};
}

Vec3 Track::turn(double from, double to) const {
    if (!turns) return {};
    const Sample first = at(from);
    const Sample last = at(to);
    return first.jumps == last.jumps ? rotation_vector(last.rotation * inverse(first.rotation)) : Vec3{};
}

Vec3 Track::displacement(double from, double to) const {
    const TrackPhase first = phase_of(*this, from);
    const TrackPhase last = phase_of(*this, to);
    const Vec3 jumped = jump_totals_.back().offset * (last.loops - first.loops) +
                        (jump_totals_[last.key].offset - jump_totals_[first.key].offset);
    return last.position - first.position - jumped;
}

}  // namespace helipad
