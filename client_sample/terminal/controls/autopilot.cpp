#include "client_sample/terminal/controls/autopilot.hpp"

#include <algorithm>

namespace helipad::terminal {
namespace {

constexpr double target_step = 2;
constexpr double max_target_distance = 36;  // the further the target, the faster the flight
constexpr double min_turn_distance = 10;
constexpr double braking_seconds = 1.2;
constexpr double height_step = 2;
constexpr double max_height_offset = 8;
constexpr double take_off_height = 5;
constexpr double water_hover_height = 5;  // a landing waits here over water
constexpr double touchdown_clearance = 0.12;

}  // namespace

Autopilot::Autopilot(const PlayerContext& context) {
    hover(context);
}

void Autopilot::hover(const PlayerContext& context) {
    phase_ = context.clearance() < 1 && phase_ == Phase::parked ? Phase::parked : Phase::flying;
    cruise_direction_ = {};
    yaw_ = yaw_of(context.body.pose.rotation);
    teleports_ = context.body.teleports;
    target_.y = context.body.pose.position.y;
    // Where it can stop, so that it does not overshoot and come back.
    const Vec3 drift = phase_ == Phase::flying ? context.body.velocity - target_velocity_ : Vec3{};
    set_target(context.body.pose.position + drift * braking_seconds, context);
}

void Autopilot::set_target(Vec3 position, const PlayerContext& context) {
    const Vec3 vehicle = context.body.pose.position;
    const Vec3 point = vehicle + clamp_length(horizontal(position - vehicle), max_target_distance);
    target_ = {point.x, target_.y, point.z};
    deck_ = 0;
    const auto surface = surface_below(context.scene, context.terrain, {point}, context.body.id);
    if (!surface || surface->entity == nullptr) return;
    const client::SceneEntity& deck = root_of(context.scene, *surface->entity);
    if (deck.description->kind() != "platform") return;
    deck_ = deck.id;
    target_on_deck_ = inverse(deck.pose) * Vec3{point.x, surface->height, point.z};
}

void Autopilot::change_height(double metres, const PlayerContext& context) {
    const double height = context.body.pose.position.y;
    if (phase_ != Phase::flying) target_.y = height;
    target_.y = std::clamp(target_.y + metres, height - max_height_offset, height + max_height_offset);
    phase_ = Phase::flying;
}

void Autopilot::press(KeyPress key, const PlayerContext& context) {
    if (phase_ == Phase::parked) {
        if (key.action == KeyAction::rise) change_height(take_off_height, context);
        return;
    }
    switch (key.action) {
        case KeyAction::step:
            if (dot(key.direction, cruise_direction_) < 0) {
                hover(context);
            } else if (cruise_direction_ != Vec3{}) {
                cruise_direction_ = normalized(cruise_direction_ + key.direction * 0.25);
            } else {
                set_target(target_ + key.direction * target_step, context);
                const Vec3 ahead = horizontal(target_ - context.body.pose.position);
                if (length(ahead) > min_turn_distance) yaw_ = yaw_towards(ahead);
            }
            break;
        case KeyAction::keep_going:
            if (phase_ == Phase::landing) change_height(0, context);
            cruise_direction_ = key.direction;
            break;
        case KeyAction::stop:
        case KeyAction::jump:
            hover(context);
            break;
        case KeyAction::rise:
            change_height(height_step, context);
            break;
        case KeyAction::sink:
            change_height(-height_step, context);
            break;
        case KeyAction::land:
            if (cruise_direction_ != Vec3{}) hover(context);
            set_target(target_, context);
            change_height(0, context);
            phase_ = Phase::landing;
            break;
        default:
            break;
    }
}

void Autopilot::move_target(const PlayerContext& context, double seconds) {
    const client::SceneEntity* deck = context.scene.find(deck_);
    if (cruise_direction_ != Vec3{}) {
        target_ =
            horizontal(context.body.pose.position + cruise_direction_ * max_target_distance) + up_axis * target_.y;
        deck = nullptr;
    }
    if (deck == nullptr) {
        deck_ = 0;
        target_velocity_ = {};
        return;
    }
    const Vec3 moved = horizontal(deck->pose * target_on_deck_ - target_);
    target_ += moved;
    // Measured here, because the deck's own velocity leaves out its turning.
    if (seconds > 0) target_velocity_ = lerp(target_velocity_, moved / seconds, std::min(1.0, seconds / 0.2));
}

void Autopilot::update_phase(const PlayerContext& context) {
    const bool going_down = phase_ == Phase::landing || target_.y < context.body.pose.position.y - 0.5;
    if (going_down && context.clearance() < touchdown_clearance) phase_ = Phase::parked;
    if (phase_ == Phase::parked || teleports_ != context.body.teleports) hover(context);
}

FlightGoal Autopilot::goal(const PlayerContext& context) const {
    const Vec3 vehicle = context.body.pose.position;
    const double clearance = context.clearance();
    FlightGoal goal{.position = target_,
                    .velocity = target_velocity_,
                    .yaw = yaw_,
                    .max_descent = std::min(0.6 + 0.6 * clearance, 5.0),
                    .max_tilt = std::min(0.12 + 0.25 * clearance, 0.6)};
    if (phase_ == Phase::landing) {
        // Come down a funnel, so as to arrive over the target before touching anything.
        const double off = length(horizontal(target_ - vehicle));
        const bool lined_up = off < 0.8 + 0.25 * std::min(clearance, 12.0);
        const bool about_to_ditch = context.over_water() && clearance < water_hover_height;
        goal.position.y = lined_up && !about_to_ditch ? vehicle.y - max_height_offset : vehicle.y;
    }
    return goal;
}

FlightInput Autopilot::update(const PlayerContext& context, double gravity, double seconds) {
    const client::SceneEntity& vehicle = context.body;
    controller_.observe(vehicle, seconds);
    move_target(context, seconds);
    update_phase(context);
    if (phase_ == Phase::parked) return {-1, vehicle.pose.rotation};

    if (cruise_direction_ != Vec3{}) yaw_ = yaw_towards(cruise_direction_);
    return controller_.input_for(vehicle, goal(context), gravity);
}

}  // namespace helipad::terminal
