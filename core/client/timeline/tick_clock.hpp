#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/base/time.hpp"

namespace helipad::client {

// A smooth clock, in ticks, that follows noisy samples of the server's clock. It takes a quantile of the recent ones,
// so that it allows for jitter and ignores a single late packet.
class TickClock {
public:
    TickClock() = default;
    TickClock(double tick_rate, double quantile, Time epoch) : rate_(tick_rate), quantile_(quantile), epoch_(epoch) {}

    void set_initial_estimate(Time when, double tick) { target_ = tick - local_ticks(when); }

    // At the local time `when`, the clock should have read `tick`.
    void observe(Time when, double tick) {
        // Jitter is never so large: the server was paused, or the path has changed.
        if (tick - local_ticks(when) < target_ - std::max(2 * jump_seconds * rate_, 2.0)) samples_.clear();
        samples_.push_back({when, tick - local_ticks(when)});
        auto oldest = samples_.begin() + (samples_.size() > max_samples ? 1 : 0);
        while (oldest->when < when - window) ++oldest;
        samples_.erase(samples_.begin(), oldest);
        std::array<double, max_samples> buffer;
        const std::span offsets(buffer.begin(),
                                std::ranges::transform(samples_, buffer.begin(), &OffsetSample::offset).out);
        const auto chosen = offsets.begin() + std::lround(quantile_ * static_cast<double>(offsets.size() - 1));
        std::ranges::nth_element(offsets, chosen);
        target_ = *chosen;
    }

    // Advances to `now`, aiming `margin` ticks past the samples.
    void advance(Time now, double margin) {
        const double elapsed = local_ticks(now) - local_ticks(now_);
        now_ = now;
        const double error = target_ + margin - offset_.value_or(0);
        if (!offset_ || std::abs(error) > jump_seconds * rate_) {
            offset_ = target_ + margin;
            return;
        }
        const double limit = max_slew * elapsed;
        *offset_ += std::clamp(error * std::min(1.0, elapsed / rate_ / settling_seconds), -limit, limit);
    }

    [[nodiscard]] double tick() const { return local_ticks(now_) + offset_.value_or(0); }

private:
    static constexpr Duration window = std::chrono::seconds(2);
    static constexpr std::size_t max_samples = 128;
    static constexpr double jump_seconds = 0.25;
    static constexpr double settling_seconds = 0.25;
    static constexpr double max_slew = 0.08;  // of the normal speed

    struct OffsetSample {
        Time when;
        double offset;
    };

    [[nodiscard]] double local_ticks(Time when) const { return to_seconds(when - epoch_) * rate_; }

    double rate_ = 1;
    double quantile_ = 0.5;
    Time epoch_;
    Time now_ = epoch_;
    std::vector<OffsetSample> samples_;
    double target_ = 0;
    std::optional<double> offset_;
};

}  // namespace helipad::client
