#include "client_sample/terminal/pilot.hpp"

#include <algorithm>

namespace helipad::terminal {
namespace {

constexpr double mark_step = 2;
constexpr double mark_leash = 36;  // the further the mark, the faster the flight
constexpr double worth_turning_for = 10;
constexpr double braking_seconds = 1.2;
constexpr double height_step = 2;
constexpr double height_leash = 8;
constexpr double take_off_height = 5;
constexpr double ditching_height = 5;  // a landing waits here over water
constexpr double touching = 0.12;

}  // namespace

Pilot::Pilot(const Situation& situation) {
    hover(situation);
}

void Pilot::hover(const Situation& situation) {
    phase_ = situation.clearance() < 1 && phase_ == Phase::parked ? Phase::parked : Phase::flying;
    cruise_ = {};
    yaw_ = yaw_of(situation.body.pose.rotation);
    teleports_ = situation.body.teleports;
    mark_.y = situation.body.pose.position.y;
    // Where it can stop, so that it does not overshoot and come back.
    const Vec3 drift = phase_ == Phase::flying ? situation.body.velocity - mark_velocity_ : Vec3{};
    put_mark(situation.body.pose.position + drift * braking_seconds, situation);
}

void Pilot::put_mark(Vec3 position, const Situation& situation) {
    const Vec3 craft = situation.body.pose.position;
    const Vec3 spot = craft + at_most(level(position - craft), mark_leash);
    mark_ = {spot.x, mark_.y, spot.z};
    deck_ = 0;
    const auto surface = surface_below(situation.scene, situation.terrain, {spot}, situation.body.id);
    if (!surface || surface->entity == nullptr) return;
    const client::SceneEntity& deck = whole_of(situation.scene, *surface->entity);
    if (deck.description->kind() != "platform") return;
    deck_ = deck.id;
    mark_on_deck_ = inverse(deck.pose) * Vec3{spot.x, surface->height, spot.z};
}

void Pilot::change_height(double metres, const Situation& situation) {
    const double height = situation.body.pose.position.y;
    if (phase_ != Phase::flying) mark_.y = height;
    mark_.y = std::clamp(mark_.y + metres, height - height_leash, height + height_leash);
    phase_ = Phase::flying;
}

void Pilot::press(Key key, const Situation& situation) {
    if (phase_ == Phase::parked) {
        if (key.action == Action::rise) change_height(take_off_height, situation);
        return;
    }
    switch (key.action) {
        case Action::step:
            if (dot(key.direction, cruise_) < 0) {
                hover(situation);
            } else if (cruise_ != Vec3{}) {
                cruise_ = normalized(cruise_ + key.direction * 0.25);
            } else {
                put_mark(mark_ + key.direction * mark_step, situation);
                const Vec3 ahead = level(mark_ - situation.body.pose.position);
                if (length(ahead) > worth_turning_for) yaw_ = yaw_towards(ahead);
            }
            break;
        case Action::keep_going:
            if (phase_ == Phase::landing) change_height(0, situation);
            cruise_ = key.direction;
            break;
        case Action::stop:
        case Action::jump:
            hover(situation);
            break;
        case Action::rise:
            change_height(height_step, situation);
            break;
        case Action::sink:
            change_height(-height_step, situation);
            break;
        case Action::land:
            if (cruise_ != Vec3{}) hover(situation);
            put_mark(mark_, situation);
            change_height(0, situation);
            phase_ = Phase::landing;
            break;
        default:
            break;
    }
}

void Pilot::move_mark(const Situation& situation, double seconds) {
    const client::SceneEntity* deck = situation.scene.find(deck_);
    if (cruise_ != Vec3{}) {
        mark_ = level(situation.body.pose.position + cruise_ * mark_leash) + up_axis * mark_.y;
        deck = nullptr;
    }
    if (deck == nullptr) {
        deck_ = 0;
        mark_velocity_ = {};
        return;
    }
    const Vec3 moved = level(deck->pose * mark_on_deck_ - mark_);
    mark_ += moved;
    // Measured here, because the deck's own velocity leaves out its turning.
    if (seconds > 0) mark_velocity_ = lerp(mark_velocity_, moved / seconds, std::min(1.0, seconds / 0.2));
}

void Pilot::update_phase(const Situation& situation) {
    const bool going_down = phase_ == Phase::landing || mark_.y < situation.body.pose.position.y - 0.5;
    if (going_down && situation.clearance() < touching) phase_ = Phase::parked;
    if (phase_ == Phase::parked || teleports_ != situation.body.teleports) hover(situation);
}

FlightGoal Pilot::goal(const Situation& situation) const {
    const Vec3 craft = situation.body.pose.position;
    const double clearance = situation.clearance();
    FlightGoal goal{.position = mark_,
                    .velocity = mark_velocity_,
                    .yaw = yaw_,
                    .max_descent = std::min(0.6 + 0.6 * clearance, 5.0),
                    .max_tilt = std::min(0.12 + 0.25 * clearance, 0.6)};
    if (phase_ == Phase::landing) {
        // Come down a funnel, so as to arrive over the mark before touching anything.
        const double off = length(level(mark_ - craft));
        const bool lined_up = off < 0.8 + 0.25 * std::min(clearance, 12.0);
        const bool about_to_ditch = situation.over_water() && clearance < ditching_height;
        goal.position.y = lined_up && !about_to_ditch ? craft.y - height_leash : craft.y;
    }
    return goal;
}

Stick Pilot::update(const Situation& situation, double gravity, double seconds) {
    const client::SceneEntity& craft = situation.body;
    stabiliser_.observe(craft, seconds);
    move_mark(situation, seconds);
    update_phase(situation);
    if (phase_ == Phase::parked) return {-1, craft.pose.rotation};

    if (cruise_ != Vec3{}) yaw_ = yaw_towards(cruise_);
    return stabiliser_.stick_for(craft, goal(situation), gravity);
}

}  // namespace helipad::terminal
