#include "protocol/messages.hpp"

#include <algorithm>
#include <cmath>

namespace helipad::protocol {

std::string_view name_of(MessageKind kind) {
    const google::protobuf::FieldDescriptor* field = v1::ClientMessage::descriptor()->FindFieldByNumber(kind);
    return field != nullptr ? field->name() : "frame";
}

std::optional<std::string_view> fault_in_input(const v1::ClientMessage& message) {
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
    set(v1::ClientMessage::kInteract, limits.interact());
    set(v1::ClientMessage::kGrab, limits.grab());
    set(v1::ClientMessage::kUse, limits.use());
}

}  // namespace helipad::protocol
