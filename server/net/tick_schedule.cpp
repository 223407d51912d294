#include "server/net/tick_schedule.hpp"

#include <algorithm>

namespace helipad::net {
namespace {

constexpr Duration one_second = std::chrono::seconds(1);

}  // namespace

TickSchedule::TickSchedule(int ticks_per_second, Time start) : rate_(ticks_per_second), start_(start) {}

void TickSchedule::set_rate(int ticks_per_second) {
    if (ticks_per_second == rate_) return;
    start_ = deadline(next_);
    next_ = 0;
    rate_ = ticks_per_second;
}

Time TickSchedule::finish_tick(Time now) {
    ++next_;
    const Duration excess = now - deadline(next_) - max_catch_up;
    if (excess >= period()) {
        next_ += excess / period();
        skipped_ += static_cast<std::uint64_t>(excess / period());
    }
    // Even a server that is behind must leave its sockets a moment.
    return std::max(deadline(next_), now + period() / 16);
}

Duration TickSchedule::period() const {
    return one_second / rate_;
}

Time TickSchedule::deadline(std::int64_t tick) const {
    // Whole seconds apart from the rest, so that rounding never adds up and nothing overflows.
    return start_ + tick / rate_ * one_second + tick % rate_ * one_second / rate_;
}

}  // namespace helipad::net
