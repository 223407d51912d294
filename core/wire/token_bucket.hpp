#pragma once

#include <algorithm>
#include <cstdint>

namespace helipad::protocol {

// A rate limit that counts in ticks. Both ends run the same one, so a client knows what the server will accept.
class TokenBucket {
public:
    TokenBucket() = default;
    TokenBucket(double rate, double burst, double tick_rate)
        : rate_(rate), per_tick_(rate / tick_rate), burst_(burst), tokens_(burst) {}

    [[nodiscard]] bool has_token(std::int64_t tick) const { return tokens_at(tick) >= 1 - epsilon; }

    // A tick earlier than that of the last take() counts as that tick, so the same time never refills twice.
    bool take(std::int64_t tick) {
        if (!has_token(tick)) return false;
        tokens_ = tokens_at(tick) - 1;
        last_ = std::max(last_, tick);
        return true;
    }

    [[nodiscard]] double seconds_to_token(std::int64_t tick) const {
        return std::max(0.0, 1 - tokens_at(tick)) / rate_;
    }

private:
    static constexpr double epsilon = 1e-9;

    [[nodiscard]] double tokens_at(std::int64_t tick) const {
        return std::min(burst_, tokens_ + static_cast<double>(std::max<std::int64_t>(0, tick - last_)) * per_tick_);
    }

    double rate_ = 1;
    double per_tick_ = 0;
    double burst_ = 0;
    double tokens_ = 0;
    std::int64_t last_ = 0;
};

}  // namespace helipad::protocol
