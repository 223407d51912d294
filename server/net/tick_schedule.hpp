#pragma once

#include <cstdint>

#include "protocol/time.hpp"

namespace helipad::net {

// When to tick. Tick n is due n / rate seconds after the start, however long the ticks before it took.
class TickSchedule {
public:
    // After a longer pause, the time beyond this is given up rather than raced through.
    static constexpr std::chrono::milliseconds max_catch_up{250};

    TickSchedule(int ticks_per_second, Time start);

    // From the tick that is due on.
    void set_rate(int ticks_per_second);
    // Records a tick that has just ended, and returns when to begin the next.
    Time finish_tick(Time now);

    [[nodiscard]] Duration period() const;
    [[nodiscard]] std::uint64_t skipped() const { return skipped_; }

private:
    [[nodiscard]] Time deadline(std::int64_t tick) const;

    std::int64_t rate_;
    Time start_;
    std::int64_t next_ = 0;
    std::uint64_t skipped_ = 0;
};

}  // namespace helipad::net
