#include "server/room/replication/replicator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/prefetch.hpp"
#include "protocol/stack_message.hpp"

namespace helipad::room {
namespace {

constexpr int min_view_updates_per_second = 10;
// Past this many viewers, their snapshots are spread over the ticks of a snapshot interval. That evens out the load,
// but entities' states must then be computed on every tick.
constexpr int max_viewers_in_first_phase = 128;

// Limits on the scenery that is sent on one tick. Loading clients share the room's limit, so that a crowd joining at
// once cannot stall the tick.
constexpr std::size_t room_scenery_bytes = std::size_t{96} * 1024;
constexpr std::size_t max_scenery_bytes = std::size_t{12} * 1024;
constexpr std::size_t min_scenery_bytes = 512;

// True on `rate` ticks of each second, evenly spread.
bool is_due_at_rate(Tick tick, int rate, int tick_rate) {
    return (tick % tick_rate) * rate % tick_rate < rate;
}

int phase_count(const sim::WorldDef& def) {
    return std::max(1, def.tick_rate / std::max(def.snapshot_rate, min_view_updates_per_second));
}

// Nearby viewers are then processed together, so the entities that they share stay in the processor's cache.
void sort_by_position(std::span<Viewer> viewers, double radius) {
    std::ranges::sort(viewers, {}, [&](const Viewer& viewer) {
        return std::pair(std::floor(viewer.viewpoint.z / radius), viewer.viewpoint.x);
    });
}

// These two hints save about 2% in the crowd benchmark.
void prefetch_connection(const Viewer& viewer) {
    constexpr std::size_t about_a_binary_connection = 1536;
    prefetch_bytes(viewer.connection, about_a_binary_connection);
}

void prefetch_view(const Viewer& viewer) {
    std::optional<ClientView>& view = viewer.connection->view;
    if (!view) return;
    prefetch_items(view->visible());
    prefetch_items(view->streamed());
}

}  // namespace

void Replicator::send(std::span<const Viewer> viewers, Time now, double load) {
    const sim::WorldDef& def = game_.world().def();
    shedder_.update(load, 1.0 / def.tick_rate);
    schedules_.clear();
    for (int phase = 0; phase < phase_count(def); ++phase) schedules_.push_back(make_schedule(phase, now));
    assign_phases(viewers);

    due_viewers_.clear();
    for (const Viewer& viewer : viewers) {
        const SendSchedule& schedule = schedule_of(*viewer.connection);
        if (schedule.update_views) {
            due_viewers_.push_back(viewer);
        } else if (viewer.connection->needs_flush) {
            viewer.connection->flush(cache_, schedule);
        }
        if (schedule.shed) ++counters_.shed_snapshots;
    }
    if (due_viewers_.empty()) return;
    if (viewers.size() > max_viewers_in_first_phase) sort_by_position(due_viewers_, def.interest_radius);
    refresh_cache();
    update_views();
}

const SendSchedule& Replicator::schedule_of(const Connection& connection) const {
    return schedules_[static_cast<std::size_t>(connection.phase.value_or(0)) % schedules_.size()];
}

void Replicator::update_views() {
    const auto loading = static_cast<std::size_t>(std::ranges::count_if(due_viewers_, [](const Viewer& viewer) {
        return viewer.connection->view && viewer.connection->view->loading();
    }));
    const std::size_t share = std::clamp(room_scenery_bytes / (loading + 1), min_scenery_bytes, max_scenery_bytes);

    for (const auto& [connection, viewpoint] : with_prefetch(due_viewers_, prefetch_connection, prefetch_view)) {
        if (connection->view) {
            const bool busy = connection->backlog() > 3 * max_scenery_bytes;
            protocol::StackMessage<v1::ServerMessage> message;
            v1::Scenery& scenery = *message->mutable_scenery();
            const std::size_t bytes = busy ? 0 : share;
            const bool updated = connection->view->update(cache_, viewpoint, bytes, scenery);
            // A run without snapshots reads the world itself, and so has nothing to wait for.
            const bool reported = sends_snapshots_ && connection->view->report_progress(cache_, bytes, scenery);
            if (updated || reported) connection->send(*message);
        }
        if (connection->flush(cache_, schedule_of(*connection))) ++counters_.snapshots;
    }
}

SendSchedule Replicator::make_schedule(int phase, Time now) {
    const sim::WorldDef& def = game_.world().def();
    const Tick tick = game_.world().tick() + def.tick_rate - phase;
    const SnapshotDetail detail = shedder_.detail();
    const bool due = is_due_at_rate(tick, def.snapshot_rate, def.tick_rate);
    // The phases take turns to be left out.
    const Tick number = tick * def.snapshot_rate / def.tick_rate + phase;
    const bool snapshot = due && number % detail.snapshot_stride == 0;
    const bool sparse = def.snapshot_rate < min_view_updates_per_second;
    return {.now = now,
            .update_views = snapshot || (sparse && is_due_at_rate(tick, min_view_updates_per_second, def.tick_rate)),
            .send_snapshot = snapshot && sends_snapshots_,
            .shed = due && !detail.full(),
            .detail = detail};
}

void Replicator::assign_phases(std::span<const Viewer> viewers) {
    if (std::ranges::all_of(viewers, [](const Viewer& viewer) { return viewer.connection->phase.has_value(); })) return;
    std::vector<int> counts(schedules_.size());
    for (const Viewer& viewer : viewers) {
        if (const std::optional<int> phase = viewer.connection->phase)
            ++counts[static_cast<std::size_t>(*phase) % counts.size()];
    }
    for (const Viewer& viewer : viewers) {
        if (viewer.connection->phase) continue;
        const auto emptiest =
            counts[0] < max_viewers_in_first_phase ? counts.begin() : std::ranges::min_element(counts);
        viewer.connection->phase = static_cast<int>(emptiest - counts.begin());
        ++*emptiest;
    }
}

void Replicator::refresh_cache() {
    const Tick tick = game_.world().tick();
    const bool full = tick >= next_full_refresh_;
    if (full) next_full_refresh_ = tick + static_cast<Tick>(schedules_.size());
    cache_.replace_terrain(game_.take_terrain_changes());
    cache_.public_differ.update(game_.scripts().public_state());
    cache_.public_encoder.update(game_.scripts().public_state(), game_.world().tick());
    cache_.refresh(full, game_.scripts());
}

}  // namespace helipad::room
