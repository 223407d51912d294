#include "server/room/session/validation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/wire/limits.hpp"
#include "protocol/json.hpp"
#include "server/room/session/tile_query.hpp"

namespace helipad::room {
namespace {

using google::protobuf::Value;

bool is_finite_within_depth(const Value& value, int depth_left) {
    const auto plain_item = [&](const Value& item) { return is_finite_within_depth(item, depth_left - 1); };
    if (value.has_list_value()) return depth_left > 0 && std::ranges::all_of(value.list_value().values(), plain_item);
    if (value.has_struct_value()) {
        const auto& fields = value.struct_value().fields();
        return depth_left > 0 &&
               std::ranges::all_of(fields, [&](const auto& field) { return plain_item(field.second); });
    }
    return std::isfinite(value.number_value());
}

std::optional<Refusal> validate_value(const Value& value, std::string_view field) {
    if (!is_finite_within_depth(value, protocol::max_value_depth)) {
        return invalid_argument(fmt::format("{} must be finite and at most {} deep", field, protocol::max_value_depth));
    }
    if (const std::size_t bytes = protocol::compact_json(value).size(); bytes > protocol::max_value_bytes) {
        return too_large(
            fmt::format("{} is {} bytes as JSON; the limit is {}", field, bytes, protocol::max_value_bytes));
    }
    return std::nullopt;
}

std::optional<Refusal> validate_name(const std::string& name) {
    if (name.size() > protocol::max_name_bytes)
        return too_large(fmt::format("a name is at most {} bytes", protocol::max_name_bytes));
    if (printable(name) != name) return invalid_argument("a name cannot hold control characters");
    return std::nullopt;
}

std::optional<Refusal> validate_join(const v1::Join& join) {
    if (auto refusal = validate_name(join.name())) return refusal;
    if (join.has_create() && !join.room().empty() && join.resume().empty()) {
        return invalid_argument("give room to enter one or create to make one, not both");
    }
    return validate_value(join.data(), "data");
}

std::optional<Refusal> validate_send_to(const v1::SendTo& send) {
    if (send.type().size() > protocol::max_message_type_bytes) {
        return too_large(fmt::format("type is at most {} bytes", protocol::max_message_type_bytes));
    }
    return validate_value(send.arg(), "arg");
}

}  // namespace

std::optional<Refusal> validate_message(const v1::ClientMessage& message) {
    switch (message.body_case()) {
        case v1::ClientMessage::kJoin:
            return validate_join(message.join());
        case v1::ClientMessage::kTileQuery:
            return validate_tile_query(message.tile_query());
        case v1::ClientMessage::kSendTo:
            return validate_send_to(message.send_to());
        case v1::ClientMessage::kRename:
            if (message.rename().name().empty()) return invalid_argument("a name cannot be empty");
            return validate_name(message.rename().name());
        case v1::ClientMessage::BODY_NOT_SET:
            return invalid_argument(R"(it holds no message; send one such as {"steer": {"y": 1}})");
        case v1::ClientMessage::kSteer:
        case v1::ClientMessage::kCamera:
        case v1::ClientMessage::kButtons:
            if (const auto error = protocol::find_input_error(message)) return invalid_argument(std::string(*error));
            break;
        // Every value of these is valid. There is no default, so that the compiler asks about a new kind.
        case v1::ClientMessage::kJump:
        case v1::ClientMessage::kRide:
        case v1::ClientMessage::kDismount:
        case v1::ClientMessage::kLeave:
        case v1::ClientMessage::kInteract:
        case v1::ClientMessage::kGrab:
        case v1::ClientMessage::kRelease:
        case v1::ClientMessage::kUse:
            break;
    }
    return std::nullopt;
}

}  // namespace helipad::room
