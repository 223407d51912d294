#include "core/wire/messages.hpp"

#include <algorithm>
#include <tuple>

#include "protocol/helipad.wire.h"

namespace helipad::protocol {
namespace {

using Kind = wire::ClientMessage::BodyCase;
using LimitField = const wire::RateLimit& (wire::Limits::*)() const;
constexpr LimitField no_limit = nullptr;

struct MessageRules {
    Delivery delivery;
    Senders senders;
    LimitField limit;
};

// A kind that is in the schema but not in this table does not compile.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
#pragma GCC diagnostic error "-Wswitch-enum"
MessageRules rules_of(Kind kind) {
    switch (kind) {
        case wire::ClientMessage::kSteer:
            return {Delivery::held_input, Senders::players, &wire::Limits::steer};
        case wire::ClientMessage::kCamera:
            return {Delivery::held_input, Senders::anyone, &wire::Limits::camera};
        case wire::ClientMessage::kButtons:
            return {Delivery::held_input, Senders::players, &wire::Limits::steer};
        case wire::ClientMessage::kJump:
            return {Delivery::input, Senders::players, &wire::Limits::jump};
        case wire::ClientMessage::kRide:
            return {Delivery::input, Senders::players, &wire::Limits::ride};
        case wire::ClientMessage::kDismount:
            return {Delivery::input, Senders::players, &wire::Limits::dismount};
        case wire::ClientMessage::kJoin:
        case wire::ClientMessage::kLeave:
            return {Delivery::connection, Senders::anyone, no_limit};
        case wire::ClientMessage::kTileQuery:
            return {Delivery::request, Senders::anyone, &wire::Limits::tile_query};
        case wire::ClientMessage::kSendTo:
            return {Delivery::request, Senders::players, &wire::Limits::send_to};
        case wire::ClientMessage::kInteract:
            return {Delivery::request, Senders::players, &wire::Limits::interact};
        case wire::ClientMessage::kGrab:
            return {Delivery::request, Senders::players, &wire::Limits::grab};
        case wire::ClientMessage::kRelease:  // it only ends a grab, which would be stuck if this were refused
            return {Delivery::request, Senders::players, no_limit};
        case wire::ClientMessage::kUse:
            return {Delivery::request, Senders::players, &wire::Limits::use};
        case wire::ClientMessage::kRename:
            return {Delivery::request, Senders::players, &wire::Limits::ride};
        case wire::ClientMessage::BODY_NOT_SET:
            break;
    }
    return {Delivery::connection, Senders::players, no_limit};
}
#pragma GCC diagnostic pop

}  // namespace

Delivery delivery_of(int kind) {
    return rules_of(static_cast<Kind>(kind)).delivery;
}

Senders senders_of(int kind) {
    return rules_of(static_cast<Kind>(kind)).senders;
}

void RateLimiter::add_buckets(std::string_view serialized_limits, double tick_rate) {
    wire::Limits limits;
    std::ignore = limits.ParseFromString(serialized_limits);  // they were serialized just now
    for (const Kind kind : wire::ClientMessage::body_cases) {
        const LimitField field = rules_of(kind).limit;
        if (field == no_limit) continue;
        const wire::RateLimit& limit = (limits.*field)();
        entries_.push_back({kind, TokenBucket(limit.rate(), limit.burst(), tick_rate)});
    }
}

bool RateLimiter::take_token(int kind, std::int64_t tick) {
    const auto entry = std::ranges::find(entries_, kind, &Entry::kind);
    return entry == entries_.end() || entry->bucket.take(tick);
}

double RateLimiter::seconds_to_token(int kind, std::int64_t tick) const {
    const auto entry = std::ranges::find(entries_, kind, &Entry::kind);
    return entry != entries_.end() ? entry->bucket.seconds_to_token(tick) : 0;
}

}  // namespace helipad::protocol
