#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <boost/container/small_vector.hpp>

#include "core/wire/token_bucket.hpp"
#include "protocol/helipad.pb.h"

// What both ends know about the kinds of client message.
namespace helipad::protocol {

using MessageKind = v1::ClientMessage::BodyCase;

// Every kind, in the order in which the schema declares them.
std::span<const MessageKind> message_kinds();

// The field's name in the schema, or "frame" for none.
std::string_view name_of(MessageKind kind);

// These four answer from the table in messages.cpp.
// It travels in an InputFrame. The other kinds travel in the stream.
bool is_input(MessageKind kind);
// It is an input that stays in force until the next of its kind.
bool is_held(MessageKind kind);
// It counts in Welcome.requests_received, and is sent again after a resume if it was lost.
bool is_counted_request(MessageKind kind);
bool spectator_may_send(MessageKind kind);

// The entity that the message names, or 0. Its sender must be able to see it.
std::uint32_t target_of(const v1::ClientMessage& message);

// Why a steer or a camera is invalid, or nothing if it is valid.
std::optional<std::string_view> find_input_error(const v1::ClientMessage& message);

// Its x and y, at most 1 long.
std::array<double, 2> direction_of(const v1::Steer& steer);

// One client's rate limits.
class RateLimiter {
public:
    // Every limited kind is refused.
    RateLimiter() : RateLimiter(v1::Limits{}, 1) {}
    RateLimiter(const v1::Limits& limits, double tick_rate);

    // False if the message is over its limit. One that has no limit always passes.
    bool take(const v1::ClientMessage& message, std::int64_t tick);
    [[nodiscard]] double seconds_to_token(MessageKind kind, std::int64_t tick) const;

private:
    struct Entry {
        MessageKind kind;
        TokenBucket bucket;
    };
    boost::container::small_vector<Entry, 10> entries_;  // of the kinds that have a limit
};

}  // namespace helipad::protocol
