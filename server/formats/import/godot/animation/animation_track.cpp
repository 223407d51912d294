#include "server/formats/import/godot/animation/animation_track.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

namespace helipad::formats::godot {
namespace {

double modulo(double value, double period) {
    return value - std::floor(value / period) * period;
}

// A key's transition: above 1 it eases in, below 1 out, and below 0 both.
double eased(double x, double curve) {
    if (curve == 0) return 0;
    if (curve >= 1) return std::pow(x, curve);
    if (curve > 0) return 1 - std::pow(1 - x, 1 / curve);
    return x < 0.5 ? std::pow(2 * x, -curve) / 2 : 1 - std::pow(2 - 2 * x, -curve) / 2;
}

Vec3 nearest_angles(Vec3 angles, Vec3 to) {
    const auto near = [](double a, double b) { return b + std::remainder(a - b, 2 * std::numbers::pi); };
    return {near(angles.x, to.x), near(angles.y, to.y), near(angles.z, to.z)};
}

Quat quaternion_of(std::span<const double> parts) {
    const bool is_zero = std::ranges::all_of(parts, [](double part) { return std::abs(part) < 1e-6; });
    return is_zero ? Quat{} : normalized(Quat{parts[0], parts[1], parts[2], parts[3]});
}

}  // namespace

std::vector<AnimationTrack::Keyframe> AnimationTrack::value_keys(PropertyValue keys) {
    const auto times = keys.entry("times").numbers(1);
    const auto transitions = keys.entry("transitions").numbers(1);
    const std::vector<PropertyValue> values = keys.entry("values").items();
    if (values.size() != times.size()) keys.fail("must have as many values as times");
    std::vector<Keyframe> result;
    for (std::size_t i = 0; i < times.size(); ++i) {
        Keyframe key{.time = times[i], .transition = i < transitions.size() ? transitions[i] : 1};
        if (values[i].is(Variant::Type::number))
            key.value.x = values[i].number(0);
        else if (values[i].is(Variant::Type::boolean))
            key.value.x = values[i].value->number;
        else if (values[i].is_call("Quaternion"))
            key.rotation = quaternion_of(values[i].exact_numbers(4));
        else if (values[i].is_call("Vector3"))
            key.value = values[i].vec3();
        else if (values[i].is_call("Vector2"))
            key.value = {values[i].vec2().x, values[i].vec2().y, 0};
        else
            return {};
        result.push_back(key);
    }
    return result;
}

std::vector<AnimationTrack::Keyframe> AnimationTrack::bezier_keys(PropertyValue keys) {
    const auto times = keys.entry("times").numbers(1);
    const auto points = keys.entry("points").numbers(5);
    if (points.size() != times.size() * 5) keys.fail("must have five numbers in points for each time");
    std::vector<Keyframe> result;
    for (std::size_t i = 0; i < times.size(); ++i) {
        const auto n = points.subspan(i * 5, 5);
        result.push_back({.time = times[i], .value = {n[0], 0, 0}, .in = {n[1], n[2]}, .out = {n[3], n[4]}});
    }
    return result;
}

std::vector<AnimationTrack::Keyframe> AnimationTrack::position_keys(PropertyValue keys) {
    const auto n = keys.numbers(5);
    std::vector<Keyframe> result;
    for (std::size_t i = 0; i < n.size(); i += 5) result.push_back({n[i], {n[i + 2], n[i + 3], n[i + 4]}, n[i + 1]});
    return result;
}

std::vector<AnimationTrack::Keyframe> AnimationTrack::rotation_keys(PropertyValue keys) {
    const auto n = keys.numbers(6);
    std::vector<Keyframe> result;
    for (std::size_t i = 0; i < n.size(); i += 6)
        result.push_back({.time = n[i], .transition = n[i + 1], .rotation = quaternion_of(n.subspan(i + 2, 4))});
    return result;
}

std::optional<AnimationTrack> AnimationTrack::read(const GodotObject& animation, std::string_view prefix,
                                                   double speed) {
    const auto track = [&](std::string_view key) { return animation[std::string(prefix).append(key)]; };
    AnimationTrack animation_track;
    animation_track.length_ = std::max(animation["length"].number(1), 0.001);
    animation_track.speed_ = speed;
    animation_track.ping_pong_ = animation["loop_mode"].integer(0) == 2;
    animation_track.wraps_ = !animation_track.ping_pong_ && track("loop_wrap").boolean(true);
    animation_track.reflects_ = animation_track.ping_pong_ && track("loop_wrap").boolean(true);
    const int interpolation = track("interp").integer(1);
    animation_track.interpolation_ = interpolation == 0       ? Interpolation::step
                                     : interpolation % 2 == 1 ? Interpolation::linear
                                                              : Interpolation::cubic;
    animation_track.angles_ = interpolation > 2;

    const std::string_view type = track("type").text();
    if (type == "value") {
        animation_track.keys_ = value_keys(track("keys"));
        if (track("keys").entry("update").integer(0) == 1) animation_track.interpolation_ = Interpolation::step;
    } else if (type == "position_3d") {
        animation_track.keys_ = position_keys(track("keys"));
    } else if (type == "rotation_3d") {
        animation_track.keys_ = rotation_keys(track("keys"));
    } else if (type == "bezier") {
        animation_track.keys_ = bezier_keys(track("keys"));
        animation_track.interpolation_ = Interpolation::bezier;
        animation_track.wraps_ = animation_track.reflects_ = false;
    }
    std::ranges::stable_sort(animation_track.keys_, {}, &Keyframe::time);
    // Times are saved as floats, so the last may lie a little beyond the length.
    std::erase_if(animation_track.keys_,
                  [&](const Keyframe& key) { return key.time > animation_track.length_ * (1 + 1e-5); });
    for (Keyframe& key : animation_track.keys_) key.time = std::min(key.time, animation_track.length_);
    if (animation_track.keys_.empty()) return std::nullopt;
    return animation_track;
}

double AnimationTrack::period() const {
    return length_ * (ping_pong_ ? 2 : 1) / std::abs(speed_);
}

std::vector<double> AnimationTrack::key_times() const {
    std::vector<double> seconds{0};
    for (const Keyframe& each : keys_) {
        seconds.push_back(modulo(each.time / speed_, period()));
        if (ping_pong_) seconds.push_back(modulo(-each.time / speed_, period()));
    }
    return seconds;
}

AnimationTrack::Keyframe AnimationTrack::key(std::ptrdiff_t index) const {
    const std::ptrdiff_t count = std::ssize(keys_);
    if (reflects_ && (index < 0 || index >= count)) {
        const std::ptrdiff_t mirrored =
            std::clamp<std::ptrdiff_t>((index < 0 ? 0 : 2 * count) - 1 - index, 0, count - 1);
        Keyframe result = keys_[static_cast<std::size_t>(mirrored)];
        result.time = (index < 0 ? 0 : 2 * length_) - result.time;
        return result;
    }
    if (!wraps_) return keys_[static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(index, 0, count - 1))];
    const std::ptrdiff_t within = (index % count + count) % count;
    const std::ptrdiff_t laps = (index - within) / count;
    Keyframe result = keys_[static_cast<std::size_t>(within)];
    result.time += static_cast<double>(laps) * length_;
    return result;
}

double AnimationTrack::bezier(const Keyframe& from, const Keyframe& to, double time) {
    const Vec2 a{from.time, from.value.x};
    const Vec2 d{to.time, to.value.x};
    const auto point = [&](double t) {
        const double s = 1 - t;
        return a * (s * s * s) + (a + from.out) * (3 * s * s * t) + (d + to.in) * (3 * s * t * t) + d * (t * t * t);
    };
    double low = 0;
    double high = 1;
    for (int step = 0; step < 32; ++step) {
        const double middle = (low + high) / 2;
        (point(middle).x < time ? low : high) = middle;
    }
    return point(low).y;
}

// Barry and Goldman's pyramid: a Catmull-Rom spline through keys at uneven times.
Vec3 AnimationTrack::cubic(const Span& span) {
    const auto& [before, from, to, after, share] = span;
    const double now = std::lerp(from.time, to.time, share);
    const auto between = [&](const Keyframe& a, const Keyframe& b, double if_at_once = 0) {
        return b.time > a.time ? (now - a.time) / (b.time - a.time) : if_at_once;
    };
    const Vec3 straight = lerp(from.value, to.value, share);
    const Vec3 early = lerp(lerp(before.value, from.value, between(before, from)), straight, between(before, to));
    const Vec3 late = lerp(straight, lerp(to.value, after.value, between(to, after, 1)), between(from, after));
    return lerp(early, late, share);
}

double AnimationTrack::time_at(double seconds) const {
    const double time = modulo(seconds * speed_, ping_pong_ ? 2 * length_ : length_);
    return time > length_ ? 2 * length_ - time : time;
}

AnimationTrack::Span AnimationTrack::span_at(double time) const {
    const std::ptrdiff_t index = std::ranges::upper_bound(keys_, time, {}, &Keyframe::time) - keys_.begin() - 1;
    Span span{key(index - 1), key(index), key(index + 1), key(index + 2)};
    const double duration = span.to.time - span.from.time;
    if (interpolation_ != Interpolation::step && duration > 0)
        span.share = eased(std::clamp((time - span.from.time) / duration, 0.0, 1.0), span.from.transition);
    return span;
}

Vec3 AnimationTrack::at(double seconds) const {
    const double time = time_at(seconds);
    Span span = span_at(time);
    if (span.share == 0) return span.from.value;
    if (interpolation_ == Interpolation::bezier) return {bezier(span.from, span.to, time), 0, 0};
    if (angles_) {
        span.before.value = nearest_angles(span.before.value, span.from.value);
        span.to.value = nearest_angles(span.to.value, span.from.value);
        span.after.value = nearest_angles(span.after.value, span.to.value);
    }
    return interpolation_ == Interpolation::linear ? lerp(span.from.value, span.to.value, span.share) : cubic(span);
}

Quat AnimationTrack::rotation_at(double seconds) const {
    Span span = span_at(time_at(seconds));
    if (interpolation_ != Interpolation::cubic) return slerp(span.from.rotation, span.to.rotation, span.share);
    // A spline of rotation vectors as seen from each end, and a blend of the two.
    const auto seen_from = [&](Quat end) {
        for (Keyframe* each : {&span.before, &span.from, &span.to, &span.after})
            each->value = rotation_vector(inverse(end) * each->rotation);
        return end * rotation_from_vector(cubic(span));
    };
    return slerp(seen_from(span.from.rotation), seen_from(span.to.rotation), span.share);
}

}  // namespace helipad::formats::godot
