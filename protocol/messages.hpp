#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "protocol/helipad.pb.h"
#include "protocol/token_bucket.hpp"

// What both ends know about the kinds of client message.
namespace helipad::protocol {

using MessageKind = v1::ClientMessage::BodyCase;

// The field's name in the schema, or "frame" for none.
std::string_view name_of(MessageKind kind);

// It stays in force until the next of its kind.
constexpr bool is_held(MessageKind kind) {
    return kind == v1::ClientMessage::kSteer || kind == v1::ClientMessage::kCamera;
}

// It travels in an InputFrame. The other kinds travel in the stream.
constexpr bool is_input(MessageKind kind) {
    return is_held(kind) || kind == v1::ClientMessage::kJump || kind == v1::ClientMessage::kRide ||
           kind == v1::ClientMessage::kDismount;
}

// It counts in Welcome.requests_received.
constexpr bool is_counted_request(MessageKind kind) {
    return kind >= v1::ClientMessage::kTileQuery;
}

// It has no rate limit: it can only end what a limited message began, so losing it would leave that stuck.
inline bool is_unlimited(const v1::ClientMessage& message) {
    return message.has_leave() || message.has_release() || (message.has_use() && !message.use().down());
}

// Why a steer or a camera cannot be used, if so.
std::optional<std::string_view> fault_in_input(const v1::ClientMessage& message);

// Its x and y, at most 1 long.
std::array<double, 2> direction_of(const v1::Steer& steer);

// One client's rate limits.
class Buckets {
public:
    Buckets() = default;
    Buckets(const v1::Limits& limits, double tick_rate);

    // For any kind but a join, a leave or a release.
    TokenBucket& operator[](MessageKind kind) { return buckets_.at(kind); }
    const TokenBucket& operator[](MessageKind kind) const { return buckets_.at(kind); }

private:
    std::array<TokenBucket, v1::ClientMessage::kUse + 1> buckets_;
};

}  // namespace helipad::protocol
