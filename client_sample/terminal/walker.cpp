#include "client_sample/terminal/walker.hpp"

#include <algorithm>

#include "client_sample/terminal/survey.hpp"

namespace helipad::terminal {
namespace {

using namespace std::chrono_literals;
using client::Stance;

constexpr Duration tap_time = 200ms;
constexpr double tap_strength = 0.5;
constexpr Duration repeat_time = 120ms;  // longer than the gap between a keyboard's repeats
constexpr Duration run_up_time = 150ms;  // a jump this soon after a step goes that way
constexpr Duration crouch_time = 700ms;  // Space ends the repeats of a held S, so the two cannot be held together
constexpr Duration take_off_time = 400ms;

}  // namespace

void Walker::press(Key key, Time now) {
    if (key.direction.z > 0) {
        crouched_until_ = now + crouch_time;
        jumped_ = std::min(jumped_, now - tap_time);
    } else if (key.action != Action::jump) {
        crouched_until_ = {};
    }
    if (key.action == Action::step) {
        step(key.direction, now);
    } else if (key.action == Action::keep_going || key.action == Action::stop) {
        pushes_ = {};
        leap_ = {};
        running_ = key.direction;
    } else if (key.action == Action::jump && stance_ == Stance::grounded) {
        leap_ = normalized(wish(now - run_up_time));
        jumped_ = now;
    }
}

void Walker::step(Vec3 direction, Time now) {
    if (dot(direction, running_) < 0 || dot(direction, leap_) < 0) {
        press({Action::stop}, now);
        return;
    }
    Push& push = pushes_[direction.x != 0 ? 0 : 1];
    const bool repeated = push.direction == direction && now < push.until;
    push = repeated ? Push{direction, 1, now + repeat_time} : Push{direction, tap_strength, now + tap_time};
}

Vec3 Walker::wish(Time now) const {
    Vec3 sum = leap_ == Vec3{} ? running_ : leap_;
    for (const Push& push : pushes_) {
        if (now < push.until) sum += push.direction * push.strength;
    }
    return length(sum) > 1 ? normalized(sum) : sum;
}

void Walker::note_stance(Stance stance, Time now) {
    // Running on from a ladder's top would be running off the wall.
    if (stance_ == Stance::climbing && stance != Stance::climbing && running_ != Vec3{}) {
        const Vec3 direction = running_;
        running_ = {};
        pushes_ = {Push{direction, tap_strength, now + tap_time}};
    }
    const bool landed = stance != Stance::airborne && (stance_ == Stance::airborne || now > jumped_ + take_off_time);
    if (landed) leap_ = {};
    stance_ = stance;
}

Vec2 Walker::update_side_on(Stance stance, Time now) {
    note_stance(stance, now);
    if (jumped_ < crouched_until_ && now < jumped_ + tap_time) return {0, -1};
    leap_.z = 0;
    const Vec3 wanted = wish(now);
    return {wanted.x, -wanted.z};
}

Walker::Steering Walker::update(Stance stance, Time now) {
    note_stance(stance, now);
    const Vec3 wanted = wish(now);
    if (stance == Stance::climbing) {
        // The yaw stays as it took hold, so towards the ladder is up and away from it is down.
        const Vec3 relative = yaw_rotation(-yaw_) * wanted;
        return {{relative.x, -relative.z}, yaw_};
    }
    if (wanted != Vec3{}) yaw_ = yaw_towards(wanted);
    return {{0, length(wanted)}, yaw_};
}

}  // namespace helipad::terminal
