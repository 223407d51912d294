#include "core/wire/messages.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace helipad::protocol {
namespace {

enum class Delivery : std::uint8_t {
    input,       // in an InputFrame
    held_input,  // in an InputFrame, and in force until the next of its kind
    request,     // in the stream, and counted so that a resume can send it again
    connection,  // in the stream, and not counted: it concerns only the connection that it came on
};

enum class Senders : std::uint8_t { players, anyone };

using LimitField = const v1::RateLimit& (v1::Limits::*)() const;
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
MessageRules rules_of(MessageKind kind) {
    switch (kind) {
        case v1::ClientMessage::kSteer:
            return {Delivery::held_input, Senders::players, &v1::Limits::steer};
        case v1::ClientMessage::kCamera:
            return {Delivery::held_input, Senders::anyone, &v1::Limits::camera};
        case v1::ClientMessage::kJump:
            return {Delivery::input, Senders::players, &v1::Limits::jump};
        case v1::ClientMessage::kRide:
            return {Delivery::input, Senders::players, &v1::Limits::ride};
        case v1::ClientMessage::kDismount:
            return {Delivery::input, Senders::players, &v1::Limits::dismount};
        case v1::ClientMessage::kJoin:
        case v1::ClientMessage::kLeave:
            return {Delivery::connection, Senders::anyone, no_limit};
        case v1::ClientMessage::kTileQuery:
            return {Delivery::request, Senders::anyone, &v1::Limits::tile_query};
        case v1::ClientMessage::kSendTo:
            return {Delivery::request, Senders::players, &v1::Limits::send_to};
        case v1::ClientMessage::kInteract:
            return {Delivery::request, Senders::players, &v1::Limits::interact};
        case v1::ClientMessage::kGrab:
            return {Delivery::request, Senders::players, &v1::Limits::grab};
        case v1::ClientMessage::kRelease:  // it only ends a grab, which would be stuck if this were refused
            return {Delivery::request, Senders::players, no_limit};
        case v1::ClientMessage::kUse:
            return {Delivery::request, Senders::players, &v1::Limits::use};
        case v1::ClientMessage::BODY_NOT_SET:
            break;
    }
    return {Delivery::connection, Senders::players, no_limit};
}
#pragma GCC diagnostic pop

}  // namespace

std::span<const MessageKind> message_kinds() {
    static const std::vector<MessageKind> kinds = [] {
        const google::protobuf::OneofDescriptor& body = *v1::ClientMessage::descriptor()->FindOneofByName("body");
        std::vector<MessageKind> list;
        list.reserve(static_cast<std::size_t>(body.field_count()));
        for (int index = 0; index < body.field_count(); ++index)
            list.push_back(static_cast<MessageKind>(body.field(index)->number()));
        return list;
    }();
    return kinds;
}

std::string_view name_of(MessageKind kind) {
    const google::protobuf::FieldDescriptor* field = v1::ClientMessage::descriptor()->FindFieldByNumber(kind);
    return field != nullptr ? field->name() : "frame";
}

bool is_input(MessageKind kind) {
    return rules_of(kind).delivery == Delivery::input || is_held(kind);
}

bool is_held(MessageKind kind) {
    return rules_of(kind).delivery == Delivery::held_input;
}

bool is_counted_request(MessageKind kind) {
    return rules_of(kind).delivery == Delivery::request;
}

bool spectator_may_send(MessageKind kind) {
    return rules_of(kind).senders == Senders::anyone;
}

std::uint32_t target_of(const v1::ClientMessage& message) {
    // All but the one that the message holds are 0.
    return std::max(
        {message.ride().entity(), message.grab().entity(), message.interact().entity(), message.send_to().entity()});
}

std::optional<std::string_view> find_input_error(const v1::ClientMessage& message) {
    const v1::Steer& steer = message.steer();
    if (!std::isfinite(steer.x()) || !std::isfinite(steer.y()) || !std::isfinite(steer.yaw())) {
        return "x, y and yaw must be finite";
    }
    if (!std::isfinite(steer.additional_axis())) return "additional_axis must be finite";
    if (!message.has_camera()) return std::nullopt;
    const auto& rotation = message.camera().rotation();
    const auto& position = message.camera().position();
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

std::array<double, 2> direction_of(const v1::Steer& steer) {
    const double excess = std::max(1.0, std::hypot(double{steer.x()}, double{steer.y()}));
    return {steer.x() / excess, steer.y() / excess};
}

RateLimiter::RateLimiter(const v1::Limits& limits, double tick_rate) {
    for (const MessageKind kind : message_kinds()) {
        const LimitField field = rules_of(kind).limit;
        if (field == no_limit) continue;
        const v1::RateLimit& limit = (limits.*field)();
        entries_.push_back({kind, TokenBucket(limit.rate(), limit.burst(), tick_rate)});
    }
}

bool RateLimiter::take(const v1::ClientMessage& message, std::int64_t tick) {
    // Only presses count: a button would be stuck if letting it go were refused.
    if (message.has_use() && !message.use().down()) return true;
    const auto entry = std::ranges::find(entries_, message.body_case(), &Entry::kind);
    return entry == entries_.end() || entry->bucket.take(tick);
}

double RateLimiter::seconds_to_token(MessageKind kind, std::int64_t tick) const {
    const auto entry = std::ranges::find(entries_, kind, &Entry::kind);
    return entry != entries_.end() ? entry->bucket.seconds_to_token(tick) : 0;
}

}  // namespace helipad::protocol
