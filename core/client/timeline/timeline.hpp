#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/client/status.hpp"
#include "core/client/timeline/scene_composer.hpp"
#include "core/client/timeline/tick_clock.hpp"

namespace helipad::client {

// Keeps the replicated world and the clocks for input and interpolation, and reconciles the prediction.
class Timeline {
public:
    explicit Timeline(std::shared_ptr<Predictor> predictor) : predictor_(std::move(predictor)) {}

    void start(const wire::Welcome& welcome, Time now, double round_trip);
    // A packet that left at `sent_at` was in time for `tick`.
    void observe_arrival(Time sent_at, Tick tick) { input_clock_.observe(sent_at, static_cast<double>(tick)); }
    void apply_snapshot(Tick tick, const std::vector<protocol::DecodedState>& states,
                        const wire::PackedSnapshot& snapshot, Time now);
    void set_inputs(const wire::InputFrame& frame);
    void stop_predicting() { predictor_.reset(); }

    // Advances the clocks and reconciles the prediction. An input frame may wait `send_delay_seconds` to be sent.
    void advance(Time now, double send_delay_seconds, ClientStats& stats);
    // It is valid until the next call, or the next start().
    const CoreScene& scene();
    std::optional<PredictedBody> predicted_body();

    // Far enough ahead of the server for inputs to reach it in time.
    [[nodiscard]] double input_tick() const { return input_clock_.tick(); }
    // The tick at which streamed entities are drawn.
    [[nodiscard]] double view_tick() const { return snapshot_clock_.tick(); }
    [[nodiscard]] Tick newest_tick() const { return newest_tick_; }
    [[nodiscard]] SampleTime newest_time() const { return {.tick = static_cast<double>(newest_tick_)}; }
    // The last that was measured, in seconds.
    [[nodiscard]] double round_trip() const { return round_trip_; }
    ReplicatedWorld& world() { return world_; }
    [[nodiscard]] const ReplicatedWorld& world() const { return world_; }

private:
    void reconcile(ClientStats& stats);

    std::shared_ptr<Predictor> predictor_;
    ReplicatedWorld world_;
    ViewIndex view_;
    SceneComposer composer_;
    TickClock input_clock_, snapshot_clock_;
    double snapshot_interval_ = 1;  // ticks
    double round_trip_ = 0;
    Tick newest_tick_ = 0;
    std::optional<std::pair<Tick, wire::OwnState>> unreconciled_;
    Time advanced_at_;
};

}  // namespace helipad::client
