#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "core/client/helipad.h"

namespace helipad::client::c {

// Thrown within a call of helipad.h, which then returns the code.
struct CallError : std::runtime_error {
    CallError(HelipadResult result, const std::string& message) : std::runtime_error(message), code(result) {}

    HelipadResult code;
};

// Keeps the message for helipad_last_error(), and returns the code. It works without free memory.
HelipadResult report(HelipadResult code, std::string_view message) noexcept;
const char* last_error() noexcept;

}  // namespace helipad::client::c
