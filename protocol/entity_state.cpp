#include "protocol/entity_state.hpp"

#include <algorithm>
#include <cmath>

namespace helipad::protocol {
namespace {

std::int32_t to_step(double value, double steps, double limit) {
    const double exact = std::clamp(value * steps, -limit, limit);
    return static_cast<std::int32_t>(exact + std::copysign(0.5, exact));
}

Steps to_steps(const std::array<double, 3>& values, double steps, double limit) {
    return {to_step(values[0], steps, limit), to_step(values[1], steps, limit), to_step(values[2], steps, limit)};
}

std::array<double, 3> from_steps(const Steps& values, double steps) {
    return {values[0] / steps, values[1] / steps, values[2] / steps};
}

}  // namespace

void EntityState::set_position(const std::array<double, 3>& metres) {
    position = to_steps(metres, position_steps, max_position);
}

void EntityState::set_velocity(const std::array<double, 3>& metres_a_second) {
    velocity = to_steps(metres_a_second, velocity_steps, max_velocity);
}

void EntityState::set_rotation(const std::array<double, 4>& quaternion) {
    const auto* largest = std::ranges::max_element(quaternion, {}, [](double value) { return std::abs(value); });
    status.omitted = static_cast<std::uint8_t>(largest - quaternion.begin());
    const double steps = std::copysign(rotation_steps, *largest);
    for (std::size_t index = 0; index < 3; ++index) {
        rotation[index] = to_step(quaternion[index < status.omitted ? index : index + 1], steps, max_rotation);
    }
}

std::array<double, 3> EntityState::metres() const {
    return from_steps(position, position_steps);
}

std::array<double, 3> EntityState::metres_a_second() const {
    return from_steps(velocity, velocity_steps);
}

std::array<double, 4> EntityState::quaternion() const {
    std::array<double, 4> result{};
    double squares = 0;
    for (std::size_t index = 0; index < 3; ++index) {
        const double component = rotation[index] / rotation_steps;
        result[index < status.omitted ? index : index + 1] = component;
        squares += component * component;
    }
    result[status.omitted] = std::sqrt(std::max(0.0, 1 - squares));
    return result;
}

}  // namespace helipad::protocol
