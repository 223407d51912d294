#pragma once

#include <cstdint>

#include "core/base/time.hpp"

namespace helipad::hosting {

// When to tick. Tick n is due n / rate seconds after the start, however long the ticks before it took.
class TickSchedule {
public:
    // After a longer pause, the ticks beyond this are skipped instead of caught up.
    static constexpr std::chrono::milliseconds max_catch_up{250};

    // The first tick is the next that would be due had it started on a whole second, so that the rooms of a thread
    // wake together.
    TickSchedule(int ticks_per_second, Time now);

    // Takes effect from the next tick.
    void set_rate(int ticks_per_second);
    // Records a tick that has just ended, and returns how many ticks are skipped.
    std::uint64_t finish_tick(Time now);

    [[nodiscard]] Duration period() const;
    [[nodiscard]] Time due() const { return deadline(next_); }

private:
    [[nodiscard]] Time deadline(std::int64_t tick) const;

    std::int64_t rate_;
    Time start_;
    std::int64_t next_ = 0;
};

}  // namespace helipad::hosting
