#pragma once

#include <cstdint>

#include "protocol/time.hpp"

namespace helipad::net {

// When to tick. Tick n is due n / rate seconds after the start, however long the ticks before it took.
class TickSchedule {
public:
    // After a longer pause, the time beyond this is given up rather than raced through.
    static constexpr std::chrono::milliseconds max_catch_up{250};

    // The first tick is the next that would be due had it started on a whole second, so that the rooms of a thread
    // wake together.
    TickSchedule(int ticks_per_second, Time now);

    // From the tick that is due on.
    void set_rate(int ticks_per_second);
    // Records a tick that has just ended, and returns how many are given up.
    std::uint64_t finish_tick(Time now);

    [[nodiscard]] Duration period() const;
    [[nodiscard]] Time due() const { return deadline(next_); }

private:
    [[nodiscard]] Time deadline(std::int64_t tick) const;

    std::int64_t rate_;
    Time start_;
    std::int64_t next_ = 0;
};

}  // namespace helipad::net
