#include "protocol/messages.hpp"

namespace helipad::protocol {

std::string_view name_of(MessageKind kind) {
    const google::protobuf::FieldDescriptor* field = v1::ClientMessage::descriptor()->FindFieldByNumber(kind);
    return field != nullptr ? field->name() : "frame";
}

Buckets::Buckets(const v1::Limits& limits, double tick_rate) {
    const auto set = [&](MessageKind kind, const v1::RateLimit& limit) {
        (*this)[kind] = TokenBucket(limit.rate(), limit.burst(), tick_rate);
    };
    set(v1::ClientMessage::kSteer, limits.steer());
    set(v1::ClientMessage::kCamera, limits.camera());
    set(v1::ClientMessage::kJump, limits.jump());
    set(v1::ClientMessage::kRide, limits.ride());
    set(v1::ClientMessage::kDismount, limits.dismount());
    set(v1::ClientMessage::kTileQuery, limits.tile_query());
    set(v1::ClientMessage::kSendTo, limits.send_to());
}

}  // namespace helipad::protocol
