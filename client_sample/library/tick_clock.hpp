#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "protocol/time.hpp"

namespace helipad::client {

// A smooth clock, in ticks, that follows noisy readings of the server's. It takes a quantile of the recent ones, so
// that it allows for jitter and ignores a lone straggler.
class TickClock {
public:
    TickClock() = default;
    TickClock(double tick_rate, double quantile, Time epoch) : rate_(tick_rate), quantile_(quantile), epoch_(epoch) {}

    void guess(Time when, double tick) { target_ = tick - local(when); }

    // At the local time `when`, the clock should have read `tick`.
    void observe(Time when, double tick) {
        // Jitter is never so large: the server was paused, or the path has changed.
        if (tick - local(when) < target_ - std::max(2 * jump_seconds * rate_, 2.0)) readings_.clear();
        readings_.push_back({when, tick - local(when)});
        auto oldest = readings_.begin() + (readings_.size() > most_readings ? 1 : 0);
        while (oldest->when < when - window) ++oldest;
        readings_.erase(readings_.begin(), oldest);
        std::array<double, most_readings> room;
        const std::span offsets(room.begin(), std::ranges::transform(readings_, room.begin(), &Reading::offset).out);
        const auto chosen = offsets.begin() + std::lround(quantile_ * static_cast<double>(offsets.size() - 1));
        std::ranges::nth_element(offsets, chosen);
        target_ = *chosen;
    }

    // Moves on to `now`, aiming `margin` ticks past the readings.
    void advance(Time now, double margin) {
        const double elapsed = local(now) - local(now_);
        now_ = now;
        const double error = target_ + margin - offset_.value_or(0);
        if (!offset_ || std::abs(error) > jump_seconds * rate_) {
            offset_ = target_ + margin;
            return;
        }
        const double limit = most_slew * elapsed;
        *offset_ += std::clamp(error * std::min(1.0, elapsed / rate_ / settling_seconds), -limit, limit);
    }

    [[nodiscard]] double tick() const { return local(now_) + offset_.value_or(0); }

private:
    static constexpr Duration window = std::chrono::seconds(2);
    static constexpr std::size_t most_readings = 128;
    static constexpr double jump_seconds = 0.25;
    static constexpr double settling_seconds = 0.25;
    static constexpr double most_slew = 0.08;  // of the normal speed

    struct Reading {
        Time when;
        double offset;
    };

    [[nodiscard]] double local(Time when) const { return to_seconds(when - epoch_) * rate_; }

    double rate_ = 1;
    double quantile_ = 0.5;
    Time epoch_;
    Time now_ = epoch_;
    std::vector<Reading> readings_;
    double target_ = 0;
    std::optional<double> offset_;
};

}  // namespace helipad::client
