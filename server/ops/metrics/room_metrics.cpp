#include "server/ops/metrics/room_metrics.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace helipad::ops {
namespace {

void add_increase(room::RoomCounters& total, const room::RoomCounters& later, const room::RoomCounters& earlier) {
    using room::RoomCounters;
    for (const auto field : {&RoomCounters::malformed_packets, &RoomCounters::stale_packets, &RoomCounters::false_acks,
                             &RoomCounters::early_frames, &RoomCounters::late_frames, &RoomCounters::failed_resumes,
                             &RoomCounters::slow_clients, &RoomCounters::lost_notices, &RoomCounters::snapshots,
                             &RoomCounters::shed_snapshots}) {
        total.*field += later.*field - earlier.*field;
    }
    for (std::size_t reason = 0; reason < total.refusals.size(); ++reason) {
        total.refusals[reason] += later.refusals[reason] - earlier.refusals[reason];
    }
}

}  // namespace

MetricsRegistry::MetricsRegistry(const std::vector<std::string>& worlds) {
    for (const std::string& world : worlds) totals_.try_emplace(world);
}

void MetricsRegistry::add(const std::string& world, const RoomTotals& increase) {
    const std::scoped_lock lock(mutex_);
    RoomTotals& total = totals_.at(world);
    total.tick_seconds += increase.tick_seconds;
    total.round_trip_seconds += increase.round_trip_seconds;
    total.loss += increase.loss;
    total.overruns += increase.overruns;
    total.script_seconds += increase.script_seconds;
    total.disabled_scripts += increase.disabled_scripts;
    total.controller_failures += increase.controller_failures;
    add_increase(total.counters, increase.counters, {});
}

TotalsByWorld MetricsRegistry::totals() const {
    const std::scoped_lock lock(mutex_);
    return totals_;
}

RoomMetrics::RoomMetrics(MetricsRegistry& registry, std::string world, room::Room& room)
    : registry_(registry), world_(std::move(world)), room_(room) {}

RoomMetrics::~RoomMetrics() {
    registry_.add(world_, {.disabled_scripts = -reported_disabled_scripts_});
}

void RoomMetrics::on_tick(Duration took) {
    const double seconds = to_seconds(took);
    unreported_.tick_seconds.observe(seconds);
    if (seconds * room_.world().def().tick_rate > 1) ++unreported_.overruns;
}

void RoomMetrics::report(Time now) {
    if (now >= next_sample_) {
        next_sample_ = now + std::chrono::seconds(1);
        sample_links();
    }
    const double script_seconds = room_.game().scripts().seconds_spent();
    unreported_.script_seconds =
        std::max(0.0, script_seconds - std::exchange(reported_script_seconds_, script_seconds));
    const int disabled = room_.game().scripts().disabled() + room_.world().stopped_controllers();
    unreported_.disabled_scripts = disabled - std::exchange(reported_disabled_scripts_, disabled);
    // A reload starts the count again.
    const std::uint64_t failures = room_.world().controller_failures();
    const std::uint64_t reported = std::exchange(reported_controller_failures_, failures);
    unreported_.controller_failures = failures - (failures >= reported ? reported : 0);
    add_increase(unreported_.counters, room_.counters(), reported_);
    reported_ = room_.counters();
    registry_.add(world_, std::exchange(unreported_, {}));
}

void RoomMetrics::sample_links() {
    for (const room::PlayerInfo& player : room_.players()) {
        if (!player.connected || !player.quality) continue;
        unreported_.round_trip_seconds.observe(player.quality->round_trip);
        unreported_.loss.observe(player.quality->loss);
    }
}

}  // namespace helipad::ops
