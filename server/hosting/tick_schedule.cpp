#include "server/hosting/tick_schedule.hpp"

#include <algorithm>

namespace helipad::hosting {
namespace {

constexpr Duration one_second = std::chrono::seconds(1);

}  // namespace

TickSchedule::TickSchedule(int ticks_per_second, Time now)
    : rate_(ticks_per_second), start_(std::chrono::floor<std::chrono::seconds>(now)) {
    next_ = (now - start_) * rate_ / one_second;
    if (due() < now) ++next_;
}

void TickSchedule::set_rate(int ticks_per_second) {
    if (ticks_per_second == rate_) return;
    start_ = deadline(next_);
    next_ = 0;
    rate_ = ticks_per_second;
}

std::uint64_t TickSchedule::finish_tick(Time now) {
    ++next_;
    const std::int64_t skipped = std::max<std::int64_t>(0, (now - due() - max_catch_up) / period());
    next_ += skipped;
    return static_cast<std::uint64_t>(skipped);
}

Duration TickSchedule::period() const {
    return one_second / rate_;
}

Time TickSchedule::deadline(std::int64_t tick) const {
    // Whole seconds apart from the rest, so that rounding never adds up and nothing overflows.
    return start_ + tick / rate_ * one_second + tick % rate_ * one_second / rate_;
}

}  // namespace helipad::hosting
