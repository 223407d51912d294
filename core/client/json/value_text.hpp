#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/helipad.wire.h"

// Converts a game's own values to and from JSON. WebAssembly leaves that to its host, and so is a tenth smaller.
namespace helipad::client {

std::string json_of(const wire::Value& value);
// Nothing if it is nested more than `max_depth` deep. Throws std::invalid_argument if it is not JSON.
std::optional<wire::Value> value_from_json(std::string_view text, int max_depth);

}  // namespace helipad::client
