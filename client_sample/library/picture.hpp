#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/library/painter.hpp"
#include "client_sample/library/tick_clock.hpp"

namespace helipad::client {

// The client's idea of the world and of the time in it.
class Picture {
public:
    explicit Picture(std::shared_ptr<Predictor> predictor) : predictor_(std::move(predictor)) {}

    void start(const v1::Welcome& welcome, Time now, double round_trip);
    // A packet that left at `sent_at` was in time for `tick`.
    void observe_arrival(Time sent_at, Tick tick) { input_clock_.observe(sent_at, static_cast<double>(tick)); }
    void take_snapshot(Tick tick, const std::vector<protocol::DecodedState>& states, const v1::PackedSnapshot& snapshot,
                       Time now);
    void set_inputs(const v1::InputFrame& frame);

    // Moves the clocks on, and reconciles the prediction. A frame may take `spare_seconds` to get on its way.
    void advance(Time now, double spare_seconds, ClientStats& stats);
    Scene scene();

    // Far enough ahead of the server for inputs to reach it in time.
    [[nodiscard]] double input_tick() const { return input_clock_.tick(); }
    [[nodiscard]] Tick newest_tick() const { return newest_tick_; }
    [[nodiscard]] Moment newest() const { return {.tick = static_cast<double>(newest_tick_)}; }
    // The last that was measured, in seconds.
    [[nodiscard]] double round_trip() const { return round_trip_; }
    Mirror& mirror() { return mirror_; }
    [[nodiscard]] const Mirror& mirror() const { return mirror_; }

private:
    void reconcile(ClientStats& stats);

    std::shared_ptr<Predictor> predictor_;
    Mirror mirror_;
    Painter painter_;
    TickClock input_clock_, snapshot_clock_;
    double snapshot_interval_ = 1;  // ticks
    double round_trip_ = 0;
    Tick newest_tick_ = 0;
    std::optional<std::pair<Tick, v1::OwnState>> unreconciled_;
    Time advanced_at_;
};

}  // namespace helipad::client
