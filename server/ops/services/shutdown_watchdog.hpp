#pragma once

#include <cstdint>
#include <functional>
#include <thread>

#include "core/base/time.hpp"

namespace helipad::ops {

// Watches a server that is stopping. A thread that waits for a hung disk cannot be interrupted, so the only way out is
// to end the process.
class ShutdownWatchdog {
public:
    // Calls `give_up`, on a thread of its own, once `progress` has stayed the same for `timeout`.
    ShutdownWatchdog(Duration timeout, std::function<std::uint64_t()> progress, std::function<void()> give_up);

private:
    std::jthread thread_;
};

}  // namespace helipad::ops
