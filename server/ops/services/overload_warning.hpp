#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/time.hpp"
#include "server/room/room.hpp"

namespace helipad::ops {

// Tells the operator why a room sheds snapshots, at most once a minute.
class OverloadWarning {
public:
    // Call after each tick. Returns a line for the log, if one is due.
    std::optional<std::string> on_tick(room::Room& room, Duration took, Time now);

private:
    Time window_ends_ = Time::min();
    Time quiet_until_ = Time::min();
    int ticks_ = 0;
    Duration busy_{};
    std::uint64_t shed_before_ = 0;
};

}  // namespace helipad::ops
