#include "client_sample/library/picture.hpp"

#include <algorithm>

#include "protocol/messages.hpp"

namespace helipad::client {
namespace {

// Inputs allow for nearly the slowest way up, and drawing for most of the slow ways down.
constexpr double input_quantile = 0.95;
constexpr double snapshot_quantile = 0.1;
constexpr double longest_spare_seconds = 0.1;

}  // namespace

void Picture::start(const v1::Welcome& welcome, Time now, double round_trip) {
    const double tick_rate = welcome.tick_rate();
    mirror_ = Mirror(static_cast<int>(welcome.tick_rate()));
    painter_ = {};
    snapshot_interval_ = tick_rate / welcome.snapshot_rate();
    input_clock_ = TickClock(tick_rate, input_quantile, now);
    snapshot_clock_ = TickClock(tick_rate, snapshot_quantile, now);
    // First guesses, which stand until there are readings.
    input_clock_.guess(now, static_cast<double>(welcome.tick()) + round_trip * tick_rate);
    snapshot_clock_.guess(now, static_cast<double>(welcome.tick()));
    advanced_at_ = now;
    unreconciled_.reset();
    if (predictor_) predictor_->start(welcome);
}

void Picture::take_snapshot(Tick tick, const std::vector<protocol::DecodedState>& states,
                            const v1::PackedSnapshot& snapshot, Time now) {
    mirror_.apply(tick, states);
    if (tick <= newest_tick_ && !snapshot.has_own()) return;
    if (tick > newest_tick_) snapshot_clock_.observe(now, static_cast<double>(tick));
    newest_tick_ = std::max(newest_tick_, tick);
    if (snapshot.has_own() && (!unreconciled_ || unreconciled_->first < tick)) unreconciled_ = {tick, snapshot.own()};
}

void Picture::set_inputs(const v1::InputFrame& frame) {
    if (!predictor_) return;
    // The server will refuse what is not finite, so the prediction must not see it either.
    v1::InputFrame usable;
    usable.set_tick(frame.tick());
    for (const v1::ClientMessage& input : frame.inputs()) {
        if (!protocol::fault_in_input(input)) *usable.add_inputs() = input;
    }
    predictor_->set_inputs(usable);
}

void Picture::advance(Time now, double spare_seconds, ClientStats& stats) {
    const double tick_rate = mirror_.tick_rate();
    if (stats.round_trip > 0) round_trip_ = stats.round_trip;
    // A frame may be made at the very end of its tick.
    input_clock_.advance(now, 1 + spare_seconds * tick_rate);
    // Two intervals behind, one lost snapshot goes unseen.
    snapshot_clock_.advance(now, -snapshot_interval_ - std::min(snapshot_interval_, longest_spare_seconds * tick_rate));
    painter_.advance(to_seconds(now - std::exchange(advanced_at_, now)));
    if (predictor_) reconcile(stats);
}

void Picture::reconcile(ClientStats& stats) {
    if (!unreconciled_) return;
    const std::optional<PredictedBody> before = predictor_->predict(input_tick());
    predictor_->correct(unreconciled_->first, unreconciled_->second, mirror_);
    unreconciled_.reset();
    const std::optional<PredictedBody> after = predictor_->predict(input_tick());
    if (!before || !after) return;
    painter_.correct(*before, *after);
    if (before->id != after->id) return;
    ++stats.corrections;
    stats.last_correction = distance(before->in_world.position, after->in_world.position);
}

Scene Picture::scene() {
    const Moment behind{snapshot_clock_.tick(), snapshot_interval_};
    if (!predictor_) return scene_at(mirror_, behind);
    return painter_.paint(mirror_, {behind, input_tick(), predictor_->predict(input_tick())});
}

}  // namespace helipad::client
