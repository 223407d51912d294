#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace helipad::storage {

enum class StorageLogLevel : std::uint8_t { info, warning, error };

// It is called from any thread, with lines that are safe to print.
using StorageLog = std::function<void(StorageLogLevel severity, std::string_view line)>;

}  // namespace helipad::storage
