#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace helipad::storage {

enum class Severity : std::uint8_t { info, warning, error };

// It is called from any thread, with lines that are safe to print.
using Log = std::function<void(Severity severity, std::string_view line)>;

}  // namespace helipad::storage
