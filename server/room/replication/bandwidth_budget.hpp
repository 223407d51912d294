#pragma once

#include <algorithm>
#include <cstddef>

#include "core/base/time.hpp"

namespace helipad::room {

// The bytes that one client may be sent. The rate falls in proportion to loss and recovers by steps, so that steady
// loss settles it at `recovery / loss`.
class BandwidthBudget {
public:
    static constexpr double max_rate = 256'000;  // bytes a second
    static constexpr double min_rate = 6'000;

    explicit BandwidthBudget(Time now) : refilled_at_(now) {}

    void refill(Time now, double loss) {
        const double seconds = std::min(1.0, to_seconds(now - refilled_at_));
        refilled_at_ = now;
        rate_ = std::clamp(rate_ + (recovery - rate_ * loss) * seconds / adaptation_seconds, min_rate, max_rate);
        bytes_ = std::min(bytes_ + rate_ * seconds, std::max(rate_ * burst_seconds, min_burst));
    }

    // It may go a little into debt, which later refills pay off.
    void spend(std::size_t bytes) { bytes_ = std::max(-min_burst, bytes_ - static_cast<double>(bytes)); }

    [[nodiscard]] std::size_t available() const { return static_cast<std::size_t>(std::max(0.0, bytes_)); }
    [[nodiscard]] double rate() const { return rate_; }

private:
    static constexpr double recovery = 3'000;
    static constexpr double adaptation_seconds = 0.5;
    static constexpr double burst_seconds = 0.1;
    static constexpr double min_burst = 1'200;

    Time refilled_at_;
    double rate_ = max_rate;
    double bytes_ = max_rate * burst_seconds / 2;
};

}  // namespace helipad::room
