#include "core/client/link_simulator.hpp"

#include <algorithm>
#include <utility>

namespace helipad::client {
namespace {

class SimulatedTransport final : public Transport {
public:
    SimulatedTransport(std::unique_ptr<Transport> inner, const LinkConditions& up, const LinkConditions& down)
        : inner_(std::move(inner)), up_(up), down_(down), max_down_delay_(down.delay + down.jitter) {}

    std::optional<std::string> receive(Time now) override {
        flush_upstream(now);
        while (const std::optional<std::string> packet = inner_->receive(now)) {
            down_.send(*packet, now);
            delivering_until_ = now + max_down_delay_;
        }
        std::optional<std::string> packet = down_.receive(now);
        delivering_ = now < delivering_until_;
        return packet;
    }

    void send(std::string_view packet, Time now) override {
        up_.send(packet, now);
        flush_upstream(now);
    }

    // It stays open until the delayed packets are delivered, since one of them may be the goodbye.
    [[nodiscard]] State state() const override { return delivering_ ? State::open : inner_->state(); }
    [[nodiscard]] std::string problem() const override { return inner_->problem(); }
    [[nodiscard]] std::optional<std::string> why_no_secrets() const override { return inner_->why_no_secrets(); }

private:
    void flush_upstream(Time now) {
        while (const std::optional<std::string> packet = up_.receive(now)) {
            if (inner_->state() == State::open) inner_->send(*packet, now);
        }
    }

    std::unique_ptr<Transport> inner_;
    SimulatedPath up_, down_;
    Duration max_down_delay_;
    Time delivering_until_;
    bool delivering_ = false;
};

}  // namespace

void SimulatedPath::send(std::string_view packet, Time now) {
    if (random_unit() < conditions_.loss) return;
    for (int copies = random_unit() < conditions_.duplication ? 2 : 1; copies > 0; --copies) {
        double seconds = to_seconds(conditions_.delay) + to_seconds(conditions_.jitter) * (2 * random_unit() - 1);
        if (random_unit() < conditions_.reordering) seconds += 0.02 + 0.08 * random_unit();
        in_flight_.emplace(now + from_seconds(std::max(0.0, seconds)), packet);
    }
}

std::optional<std::string> SimulatedPath::receive(Time now) {
    if (in_flight_.empty() || in_flight_.begin()->first > now) return std::nullopt;
    return std::move(in_flight_.extract(in_flight_.begin()).mapped());
}

// In [0, 1). The standard distributions differ between libraries, and a seed should mean the same everywhere.
double SimulatedPath::random_unit() {
    return static_cast<double>(random_() >> 11U) * 0x1p-53;
}

Dialer with_conditions(Dialer dialer, LinkConditions conditions) {
    return [dialer = std::move(dialer), conditions, seeds = std::mt19937_64(conditions.seed)]() mutable {
        LinkConditions up = conditions;
        LinkConditions down = conditions;
        up.seed = seeds();
        down.seed = seeds();
        return std::make_unique<SimulatedTransport>(dialer(), up, down);
    };
}

}  // namespace helipad::client
