#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/helipad.pb.h"

// The text form of the messages. Equal messages always print as the same bytes.
namespace helipad::protocol {

std::string to_json(const v1::ServerMessage& message);

// Returns the error, if there is one.
std::optional<std::string> parse_json(std::string_view text, google::protobuf::Message& message);

// A JSON string, quotes included.
std::string quoted_json(std::string_view text);

// Without spaces, and with keys sorted. The value must be finite and of bounded depth.
std::string compact_json(const google::protobuf::Value& value);

enum class Precision : std::uint8_t { rounded, full };

// Written directly, as protobuf's own printer would take a millisecond for each snapshot.
void append_json(std::string& out, const v1::Entity& entity, Precision precision);

}  // namespace helipad::protocol
