#pragma once

#include <span>
#include <string_view>

#include "core/wire/messages.hpp"
#include "protocol/helipad.pb.h"

namespace helipad::protocol {

using MessageKind = v1::ClientMessage::BodyCase;

// Every kind, in the order in which the schema declares them.
std::span<const MessageKind> message_kinds();

// The field's name in the schema, or "frame" for none.
std::string_view name_of(MessageKind kind);

}  // namespace helipad::protocol
