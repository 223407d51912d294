#include "client_sample/terminal/controls/flight_controller.hpp"

#include <algorithm>
#include <numbers>

#include "client_sample/terminal/query/scene_queries.hpp"

namespace helipad::terminal {
namespace {

using client::SceneEntity;

constexpr double min_divisor = 1e-3;  // stands in for a constant of zero, to divide by
constexpr double max_speed = 25;
constexpr double max_climb = 7;
constexpr double attitude_frequency = 3.5;  // radians a second: about the most that ten cameras a second can hold
constexpr double attitude_damping = 0.8;
constexpr double attitude_lag = 2 * attitude_damping / attitude_frequency;

const v1::Helicopter& constants_of(const SceneEntity& vehicle) {
    return vehicle.description->dynamics().helicopter();
}

// Seconds for the lift to follow the stick.
double rotor_lag(const SceneEntity& vehicle) {
    return 1 / std::clamp(constants_of(vehicle).power_filter_factor(), 0.1, 4.0);
}

// About each of the body's axes, as a solid box of one kilogram.
Vec3 inertia_of(const Shape& shape) {
    const Vec3 half = bounds_of(shape, {}).max;
    const Vec3 squares{half.x * half.x, half.y * half.y, half.z * half.z};
    return Vec3{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y} / 3;
}

// How far ahead of the body to hold the camera, about one axis. The camera pulls the body like a spring with next to
// no damping, so it leads a weak spring, and leans against the spin.
double camera_lead(double error, double spin, double stiffness) {
    constexpr double max_damped_frequency = 12;
    const double natural_frequency = std::sqrt(stiffness);
    if (natural_frequency > max_damped_frequency) return error;
    const double frequency = std::max(natural_frequency, attitude_frequency);
    return (frequency * frequency * error - 2 * attitude_damping * attitude_frequency * spin) / stiffness;
}

}  // namespace

void FlightController::observe(const SceneEntity& vehicle, double seconds) {
    if (seconds <= 0) return;
    if (previous_) {
        const Vec3 spin = rotation_vector(inverse(previous_->rotation) * vehicle.pose.rotation) / seconds;
        spin_ = lerp(spin_, spin, std::min(1.0, seconds / 0.04));
        acceleration_ =
            lerp(acceleration_, (vehicle.velocity - previous_->velocity) / seconds, std::min(1.0, seconds / 0.1));
    }
    previous_ = PreviousState{vehicle.pose.rotation, vehicle.velocity};
}

// Position, velocity, attitude and rotor make four lags in a row. These gains put all four poles near `pole`.
Vec3 FlightController::level_acceleration(const SceneEntity& vehicle, const FlightGoal& goal) const {
    const double lags = attitude_lag * rotor_lag(vehicle);
    const double pole = (1 / attitude_lag + 1 / rotor_lag(vehicle)) / 4;
    const Vec3 approach = clamp_length(horizontal(goal.position - vehicle.pose.position) * (pole / 3), max_speed);
    return horizontal((goal.velocity + approach - vehicle.velocity) * (4 * pole * pole * pole * lags) -
                      acceleration_ * (5.5 * pole * pole * lags - 1));
}

// Likewise, with three.
double FlightController::climb_acceleration(const SceneEntity& vehicle, const FlightGoal& goal) const {
    const double lag = rotor_lag(vehicle);
    const double pole = 1.5 + 0.3 / lag;
    const double climb =
        std::clamp((goal.position.y - vehicle.pose.position.y) * pole / 3, -goal.max_descent, max_climb);
    return (climb - vehicle.velocity.y) * 3 * pole * pole * lag - acceleration_.y * (3 * pole * lag - 1);
}

Quat FlightController::camera_for(const SceneEntity& vehicle, Quat attitude) const {
    constexpr double max_lead = 2.5;  // beyond half a turn, the body would go round the other way
    const Vec3 error = rotation_vector(inverse(vehicle.pose.rotation) * attitude);
    const Vec3 inertia = inertia_of(vehicle.shape);
    const double pull = std::max(constants_of(vehicle).torque_power(), min_divisor) / 2;
    const Vec3 lead{camera_lead(error.x, spin_.x, pull / inertia.x), camera_lead(error.y, spin_.y, pull / inertia.y),
                    camera_lead(error.z, spin_.z, pull / inertia.z)};
    return normalized(vehicle.pose.rotation * rotation_from_vector(clamp_length(lead, max_lead)));
}

FlightInput FlightController::input_for(const SceneEntity& vehicle, const FlightGoal& goal, double gravity) const {
    const double weight = std::max(-gravity, min_divisor);
    const double power = std::max(constants_of(vehicle).power(), min_divisor);
    const double mass = std::max(vehicle.description->dynamics().mass(), min_divisor);
    const Vec3 drag = vehicle.velocity * (length(vehicle.velocity) * constants_of(vehicle).drag() / mass);

    // Tilt no further than leaves some power to hold the height with.
    const double max_tilt = std::min(goal.max_tilt, std::acos(weight / (weight + 0.6 * power)));
    const Vec3 push = level_acceleration(vehicle, goal) + horizontal(drag);
    const double tilt = std::min(std::atan2(length(push), weight), max_tilt);
    const Quat lean = rotation_from_vector(cross(up_axis, normalized(push)) * tilt);

    // A sharp turn would take the torque that the lean needs.
    constexpr double max_turn = 0.35;
    const double yaw = yaw_of(vehicle.pose.rotation);
    const double turn = std::clamp(std::remainder(goal.yaw - yaw, 2 * std::numbers::pi), -max_turn, max_turn);

    const double upright = std::max((vehicle.pose.rotation * up_axis).y, 0.5);
    const double lift = (weight + climb_acceleration(vehicle, goal) + drag.y) / upright;
    return {std::clamp((lift - weight) / power, -1.0, 1.0), camera_for(vehicle, lean * yaw_rotation(yaw + turn))};
}

}  // namespace helipad::terminal
