#include "core/wire/entity_state.hpp"

#include <algorithm>
#include <cmath>

namespace helipad::protocol {
namespace {

std::int32_t to_fixed_point(double value, double scale, double limit) {
    const double exact = std::clamp(value * scale, -limit, limit);
    return static_cast<std::int32_t>(exact + std::copysign(0.5, exact));
}

FixedPoint3 to_fixed_point3(const std::array<double, 3>& values, double scale, double limit) {
    return {to_fixed_point(values[0], scale, limit), to_fixed_point(values[1], scale, limit),
            to_fixed_point(values[2], scale, limit)};
}

std::array<double, 3> from_fixed_point3(const FixedPoint3& values, double scale) {
    return {values[0] / scale, values[1] / scale, values[2] / scale};
}

}  // namespace

void EntityState::set_position(const std::array<double, 3>& metres) {
    position = to_fixed_point3(metres, position_scale, max_position);
}

void EntityState::set_velocity(const std::array<double, 3>& metres_per_second) {
    velocity = to_fixed_point3(metres_per_second, velocity_scale, max_velocity);
}

void EntityState::set_rotation(const std::array<double, 4>& quaternion) {
    const auto largest = std::ranges::max_element(quaternion, {}, [](double value) { return std::abs(value); });
    status.omitted_component = static_cast<std::uint8_t>(largest - quaternion.begin());
    const double scale = std::copysign(rotation_scale, *largest);
    for (std::size_t index = 0; index < 3; ++index) {
        rotation[index] =
            to_fixed_point(quaternion[index < status.omitted_component ? index : index + 1], scale, max_rotation);
    }
}

std::array<double, 3> EntityState::get_position() const {
    return from_fixed_point3(position, position_scale);
}

std::array<double, 3> EntityState::get_velocity() const {
    return from_fixed_point3(velocity, velocity_scale);
}

std::array<double, 4> EntityState::get_rotation() const {
    std::array<double, 4> result{};
    double squares = 0;
    for (std::size_t index = 0; index < 3; ++index) {
        const double component = rotation[index] / rotation_scale;
        result[index < status.omitted_component ? index : index + 1] = component;
        squares += component * component;
    }
    result[status.omitted_component] = std::sqrt(std::max(0.0, 1 - squares));
    return result;
}

}  // namespace helipad::protocol
