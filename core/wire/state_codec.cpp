#include "core/wire/state_codec.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "core/wire/state_history.hpp"

namespace helipad::protocol {
namespace {

// The orders of the Exp-Golomb codes, chosen for each field's typical size.
constexpr int id_order = 4;
constexpr int age_order = 2;
constexpr int status_order = 0;
constexpr int velocity_order = 1;
constexpr int position_order = 0;
constexpr int rotation_order = 1;

constexpr std::uint64_t largest_id = std::numeric_limits<std::uint32_t>::max();

using PredictedVector = std::array<std::int64_t, 3>;

PredictedVector predict_unchanged(const FixedPoint3& steps) {
    return {steps[0], steps[1], steps[2]};
}

std::int64_t divide_rounding_down(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

// Extrapolates with the mean of the two velocities, in integers so that every language gets the same result.
PredictedVector predict_position(const Baseline& baseline, const FixedPoint3& velocity, std::int64_t tick_rate) {
    constexpr auto steps_ratio = static_cast<std::int64_t>(position_scale / velocity_scale);
    PredictedVector predicted = predict_unchanged(baseline.state.position);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t twice_mean = baseline.state.velocity[axis] + velocity[axis];
        predicted[axis] += divide_rounding_down(twice_mean * baseline.age * steps_ratio + tick_rate, 2 * tick_rate);
    }
    return predicted;
}

void write_vector(BitWriter& bits, const FixedPoint3& steps, const PredictedVector& predicted, int order) {
    const bool differs = predict_unchanged(steps) != predicted;
    bits.write_flag(differs);
    for (std::size_t axis = 0; differs && axis < 3; ++axis) bits.write_signed(steps[axis] - predicted[axis], order);
}

std::optional<FixedPoint3> read_vector(BitReader& bits, const PredictedVector& predicted, int order,
                                       std::int32_t limit) {
    const bool differs = bits.read_flag();
    FixedPoint3 steps{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t value = predicted[axis] + (differs ? bits.read_signed(order) : 0);
        if (std::abs(value) > limit) return std::nullopt;
        steps[axis] = static_cast<std::int32_t>(value);
    }
    return steps;
}

void write_status(BitWriter& bits, const EntityStatus& status) {
    bits.write_unsigned(status.carrier, status_order);
    bits.write_unsigned(status.seat, status_order);
    bits.write_unsigned(status.stance, status_order);
    bits.write_unsigned(status.teleports, status_order);
    bits.write(status.omitted_component, 2);
}

std::optional<EntityStatus> read_status(BitReader& bits) {
    const std::uint64_t carrier = bits.read_unsigned(status_order);
    const std::uint64_t seat = bits.read_unsigned(status_order);
    const std::uint64_t stance = bits.read_unsigned(status_order);
    const std::uint64_t teleports = bits.read_unsigned(status_order);
    if (carrier > largest_id || seat > largest_id || stance >= stance_names.size() ||
        teleports > std::numeric_limits<std::uint8_t>::max()) {
        return std::nullopt;
    }
    return EntityStatus{static_cast<std::uint32_t>(carrier), static_cast<std::uint32_t>(seat),
                        static_cast<std::uint8_t>(stance), static_cast<std::uint8_t>(teleports),
                        static_cast<std::uint8_t>(bits.read(2))};
}

std::optional<EntityState> read_state(BitReader& bits, const Baseline& baseline, int tick_rate) {
    const auto status = bits.read_flag() ? read_status(bits) : baseline.state.status;
    const auto velocity = read_vector(bits, predict_unchanged(baseline.state.velocity), velocity_order, max_velocity);
    if (!status || !velocity) return std::nullopt;
    const auto position =
        read_vector(bits, predict_position(baseline, *velocity, tick_rate), position_order, max_position);
    const auto rotation = read_vector(bits, predict_unchanged(baseline.state.rotation), rotation_order, max_rotation);
    if (!position || !rotation || bits.failed()) return std::nullopt;
    return EntityState{*status, *velocity, *position, *rotation};
}

}  // namespace

EncodedState encode_state(const EntityState& state, const Baseline& baseline, int tick_rate) {
    EncodedState encoded{.age = baseline.age};
    BitWriter& bits = encoded.bits;
    bits.write_flag(state.status != baseline.state.status);
    if (state.status != baseline.state.status) write_status(bits, state.status);
    write_vector(bits, state.velocity, predict_unchanged(baseline.state.velocity), velocity_order);
    write_vector(bits, state.position, predict_position(baseline, state.velocity, tick_rate), position_order);
    write_vector(bits, state.rotation, predict_unchanged(baseline.state.rotation), rotation_order);
    return encoded;
}

void StateEncoder::add(std::uint32_t id, const EncodedState& state) {
    bits_.write_unsigned(id - last_id_ - 1, id_order);
    bits_.write_flag(state.age != last_age_);
    if (state.age != last_age_) bits_.write_unsigned(static_cast<std::uint64_t>(state.age), age_order);
    last_id_ = id;
    last_age_ = state.age;
    bits_.append(state.bits);
}

std::string StateEncoder::take() {
    last_id_ = 0;
    last_age_ = 0;
    return bits_.take();
}

std::optional<std::vector<DecodedState>> decode_states(std::string_view bytes, int tick_rate,
                                                       const BaselineFinder& find_baseline) {
    std::vector<DecodedState> states;
    states.reserve(bytes.size() / 4);
    BitReader bits(bytes);
    std::uint64_t id = 0;
    std::int64_t age = 0;
    while (!bits.finished()) {
        id += bits.read_unsigned(id_order) + 1;
        if (bits.read_flag()) age = static_cast<std::int64_t>(bits.read_unsigned(age_order));
        if (id > largest_id || age > max_baseline_age) return std::nullopt;

        Baseline baseline{.age = age};
        if (age > 0) {
            const EntityState* earlier = find_baseline(static_cast<std::uint32_t>(id), age);
            if (earlier == nullptr) return std::nullopt;
            baseline.state = *earlier;
        }
        const std::optional<EntityState> state = read_state(bits, baseline, tick_rate);
        if (!state) return std::nullopt;
        states.push_back({static_cast<std::uint32_t>(id), *state});
    }
    return states;
}

}  // namespace helipad::protocol
