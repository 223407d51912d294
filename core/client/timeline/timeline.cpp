#include "core/client/timeline/timeline.hpp"

#include <algorithm>

#include "core/wire/limits.hpp"
#include "core/wire/messages.hpp"

namespace helipad::client {
namespace {

// The input clock allows for the delay of 95% of client packets, and the snapshot clock for 90% of snapshots.
constexpr double input_quantile = 0.95;
constexpr double snapshot_quantile = 0.1;

}  // namespace

void Timeline::start(const wire::Welcome& welcome, Time now, double round_trip) {
    const double tick_rate = welcome.tick_rate();
    world_ = ReplicatedWorld(static_cast<int>(welcome.tick_rate()));
    view_ = {};
    composer_ = {};
    snapshot_interval_ = tick_rate / welcome.snapshot_rate();
    input_clock_ = TickClock(tick_rate, input_quantile, now);
    snapshot_clock_ = TickClock(tick_rate, snapshot_quantile, now);
    // These estimates hold until there are samples.
    input_clock_.set_initial_estimate(now, static_cast<double>(welcome.tick()) + round_trip * tick_rate);
    snapshot_clock_.set_initial_estimate(now, static_cast<double>(welcome.tick()));
    advanced_at_ = now;
    unreconciled_.reset();
    if (welcome.moved()) newest_tick_ = 0;
    if (predictor_) predictor_->start(welcome, world_, view_);
}

void Timeline::apply_snapshot(Tick tick, const std::vector<protocol::DecodedState>& states,
                              const wire::PackedSnapshot& snapshot, Time now) {
    world_.apply(tick, states);
    if (tick <= newest_tick_ && !snapshot.has_own()) return;
    if (tick > newest_tick_) snapshot_clock_.observe(now, static_cast<double>(tick));
    newest_tick_ = std::max(newest_tick_, tick);
    if (snapshot.has_own() && (!unreconciled_ || unreconciled_->first < tick)) unreconciled_ = {tick, snapshot.own()};
}

void Timeline::set_inputs(const wire::InputFrame& frame) {
    if (!predictor_) return;
    // The server will refuse what is not finite, so the prediction must not see it either.
    wire::InputFrame usable;
    usable.set_tick(frame.tick());
    for (const wire::ClientMessage& input : frame.inputs()) {
        if (!protocol::find_input_error(input)) *usable.add_inputs() = input;
    }
    predictor_->set_inputs(usable);
}

void Timeline::advance(Time now, double send_delay_seconds, ClientStats& stats) {
    const double tick_rate = world_.tick_rate();
    if (stats.round_trip > 0) round_trip_ = stats.round_trip;
    // The samples are whole ticks at the times of frames. With a frame for each tick, every frame would therefore
    // fall on the start of its tick, and show nothing yet of that tick's input.
    const double phase = predictor_ ? 0.5 : 0;
    // A frame may be made at the very end of its tick.
    input_clock_.advance(now, 1 + phase + send_delay_seconds * tick_rate);
    snapshot_clock_.advance(now, -protocol::interpolation_delay(tick_rate, tick_rate / snapshot_interval_));
    composer_.advance(to_seconds(now - std::exchange(advanced_at_, now)));
    if (predictor_) reconcile(stats);
}

void Timeline::reconcile(ClientStats& stats) {
    if (!unreconciled_) return;
    const std::optional<PredictedBody> before = predictor_->predict(input_tick());
    predictor_->correct(unreconciled_->first, unreconciled_->second);
    unreconciled_.reset();
    const std::optional<PredictedBody> after = predictor_->predict(input_tick());
    if (!before || !after) return;
    composer_.smooth_correction(*before, *after);
    if (before->id != after->id) return;
    ++stats.corrections;
    stats.last_correction = distance(before->in_world.position, after->in_world.position);
}

std::optional<PredictedBody> Timeline::predicted_body() {
    return predictor_ ? predictor_->predict(input_tick()) : std::nullopt;
}

const CoreScene& Timeline::scene() {
    view_.update(world_);
    const SampleTime behind{snapshot_clock_.tick(), snapshot_interval_};
    if (!predictor_) return composer_.compose_scene(world_, view_, {behind, behind.tick});
    return composer_.compose_scene(world_, view_, {behind, input_tick(), predictor_->predict(input_tick())});
}

}  // namespace helipad::client
