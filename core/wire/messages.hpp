#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include <boost/container/small_vector.hpp>

#include "core/math/pose.hpp"
#include "core/wire/token_bucket.hpp"

// What both ends know about the kinds of client message. A kind is a ClientMessage's body_case(). The templates take
// libprotobuf's messages on the server, and those of core/wire/codec.hpp in a client.
namespace helipad::protocol {

enum class Delivery : std::uint8_t {
    input,       // in an InputFrame
    held_input,  // in an InputFrame, and in force until the next of its kind
    request,     // in the stream, and counted so that a resume can send it again
    connection,  // in the stream, and not counted: it concerns only the connection that it came on
};

enum class Senders : std::uint8_t { players, anyone };

// These two answer from the table in messages.cpp.
Delivery delivery_of(int kind);
Senders senders_of(int kind);

// It is an input that stays in force until the next of its kind.
template <typename Kind>
bool is_held(Kind kind) {
    return delivery_of(kind) == Delivery::held_input;
}

// It travels in an InputFrame. The other kinds travel in the stream.
template <typename Kind>
bool is_input(Kind kind) {
    return delivery_of(kind) == Delivery::input || is_held(kind);
}

// It counts in Welcome.requests_received, and is sent again after a resume if it was lost.
template <typename Kind>
bool is_counted_request(Kind kind) {
    return delivery_of(kind) == Delivery::request;
}

template <typename Kind>
bool spectator_may_send(Kind kind) {
    return senders_of(kind) == Senders::anyone;
}

// The entity that the message names, or 0. Its sender must be able to see it.
template <typename ClientMessage>
std::uint32_t target_of(const ClientMessage& message) {
    // All but the one that the message holds are 0.
    return std::max(
        {message.ride().entity(), message.grab().entity(), message.interact().entity(), message.send_to().entity()});
}

// The camera that the message sets, by itself or with its buttons, or null.
template <typename ClientMessage>
auto camera_in(const ClientMessage& message) -> decltype(&message.camera()) {
    if (message.has_camera()) return &message.camera();
    return message.buttons().has_camera() ? &message.buttons().camera() : nullptr;
}

// Why a steer, a camera or buttons are invalid, or nothing if they are valid.
template <typename ClientMessage>
std::optional<std::string_view> find_input_error(const ClientMessage& message) {
    const auto& steer = message.steer();
    if (!std::isfinite(steer.x()) || !std::isfinite(steer.y()) || !std::isfinite(steer.yaw())) {
        return "x, y and yaw must be finite";
    }
    if (!std::isfinite(steer.additional_axis())) return "additional_axis must be finite";
    if (!std::isfinite(message.buttons().view_tick())) return "view_tick must be finite";
    const auto* const camera = camera_in(message);
    if (camera == nullptr) return std::nullopt;
    const auto& rotation = camera->rotation();
    const auto& position = camera->position();
    const bool only_moves = rotation.empty() && !position.empty();
    if ((rotation.size() != 4 && !only_moves) ||
        !std::ranges::all_of(rotation, [](float value) { return std::isfinite(value); })) {
        return "rotation must be four finite numbers, [x, y, z, w]";
    }
    if (std::ranges::count(rotation, 0.0F) == 4) return "rotation has zero length";
    const auto is_near = [](float value) { return std::abs(value) <= 1e7; };
    if (!position.empty() && (position.size() != 3 || !std::ranges::all_of(position, is_near))) {
        return "position must be three numbers, none beyond ten million";
    }
    return std::nullopt;
}

// Its x and y, at most 1 long.
template <typename Steer>
std::array<double, 2> direction_of(const Steer& steer) {
    const double excess = std::max(1.0, std::hypot(double{steer.x()}, double{steer.y()}));
    return {steer.x() / excess, steer.y() / excess};
}

// For a camera that has no input error.
template <typename Camera>
Quat rotation_of(const Camera& camera) {
    const auto& q = camera.rotation();
    return q.empty() ? Quat{} : normalized(Quat{q[0], q[1], q[2], q[3]});
}

// One client's rate limits.
class RateLimiter {
public:
    // Every limited kind is refused.
    RateLimiter() { add_buckets({}, 1); }
    template <typename Limits>
    RateLimiter(const Limits& limits, double tick_rate) {
        add_buckets(limits.SerializeAsString(), tick_rate);
    }

    // False if the message is over its limit. One that has no limit always passes.
    template <typename ClientMessage>
    bool take(const ClientMessage& message, std::int64_t tick) {
        // Only presses count: a button would be stuck if letting it go were refused.
        return (message.has_use() && !message.use().down()) || take_token(message.body_case(), tick);
    }
    [[nodiscard]] double seconds_to_token(int kind, std::int64_t tick) const;

private:
    struct Entry {
        int kind;
        TokenBucket bucket;
    };

    void add_buckets(std::string_view serialized_limits, double tick_rate);
    bool take_token(int kind, std::int64_t tick);

    boost::container::small_vector<Entry, 11> entries_;  // of the kinds that have a limit
};

}  // namespace helipad::protocol
