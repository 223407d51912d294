#include "client_sample/terminal/controls/walk_controls.hpp"

#include <algorithm>

#include "client_sample/terminal/query/scene_queries.hpp"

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

void WalkControls::press(KeyPress key, Time now) {
    if (key.direction.z > 0) {
        crouched_until_ = now + crouch_time;
        jumped_at_ = std::min(jumped_at_, now - tap_time);
    } else if (key.action != KeyAction::jump) {
        crouched_until_ = {};
    }
    if (key.action == KeyAction::step) {
        step(key.direction, now);
    } else if (key.action == KeyAction::keep_going || key.action == KeyAction::stop) {
        pushes_ = {};
        jump_direction_ = {};
        run_direction_ = key.direction;
    } else if (key.action == KeyAction::jump && stance_ == Stance::grounded) {
        jump_direction_ = normalized(wish_direction(now - run_up_time));
        jumped_at_ = now;
    }
}

void WalkControls::step(Vec3 direction, Time now) {
    if (dot(direction, run_direction_) < 0 || dot(direction, jump_direction_) < 0) {
        press({KeyAction::stop}, now);
        return;
    }
    KeyPush& push = pushes_[direction.x != 0 ? 0 : 1];
    const bool repeated = push.direction == direction && now < push.until;
    push = repeated ? KeyPush{direction, 1, now + repeat_time} : KeyPush{direction, tap_strength, now + tap_time};
}

Vec3 WalkControls::wish_direction(Time now) const {
    Vec3 sum = jump_direction_ == Vec3{} ? run_direction_ : jump_direction_;
    for (const KeyPush& push : pushes_) {
        if (now < push.until) sum += push.direction * push.strength;
    }
    return length(sum) > 1 ? normalized(sum) : sum;
}

void WalkControls::update_stance(Stance stance, Time now) {
    // Running on from a ladder's top would be running off the wall.
    if (stance_ == Stance::climbing && stance != Stance::climbing && run_direction_ != Vec3{}) {
        const Vec3 direction = run_direction_;
        run_direction_ = {};
        pushes_ = {KeyPush{direction, tap_strength, now + tap_time}};
    }
    const bool landed = stance != Stance::airborne && (stance_ == Stance::airborne || now > jumped_at_ + take_off_time);
    if (landed) jump_direction_ = {};
    stance_ = stance;
}

Vec2 WalkControls::update_side_view(Stance stance, Time now) {
    update_stance(stance, now);
    if (jumped_at_ < crouched_until_ && now < jumped_at_ + tap_time) return {0, -1};
    jump_direction_.z = 0;
    const Vec3 wanted = wish_direction(now);
    return {wanted.x, -wanted.z};
}

WalkControls::Input WalkControls::update(Stance stance, Time now) {
    update_stance(stance, now);
    const Vec3 wanted = wish_direction(now);
    if (stance == Stance::climbing) {
        // The yaw stays as it was when the climb began, so towards the ladder is up and away from it is down.
        const Vec3 relative = yaw_rotation(-yaw_) * wanted;
        return {{relative.x, -relative.z}, yaw_};
    }
    if (wanted != Vec3{}) yaw_ = yaw_towards(wanted);
    return {{0, length(wanted)}, yaw_};
}

}  // namespace helipad::terminal
