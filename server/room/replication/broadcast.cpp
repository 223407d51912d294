#include "server/room/replication/broadcast.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "protocol/scratch.hpp"
#include "server/geometry/prefetch.hpp"

namespace helipad::room {
namespace {

constexpr int fewest_beats_a_second = 10;
// Past so many viewers, snapshots are spread over the ticks between two. That evens the ticks out, but entities are
// then quantised on each of them.
constexpr int most_in_first_phase = 128;

// Scenery made on one tick. Newcomers share the room's part, so that a crowd joining at once cannot stall the tick.
constexpr std::size_t room_scenery_bytes = std::size_t{96} * 1024;
constexpr std::size_t most_scenery_bytes = std::size_t{12} * 1024;
constexpr std::size_t least_scenery_bytes = 512;

// True on `rate` ticks of each second, evenly spread.
bool falls_on(Tick tick, int rate, int tick_rate) {
    return (tick % tick_rate) * rate % tick_rate < rate;
}

int phases_of(const sim::WorldDef& def) {
    return std::max(1, def.tick_rate / std::max(def.snapshot_rate, fewest_beats_a_second));
}

// Neighbours then come in turn, and find what they both see in the processor's cache.
void sort_by_place(std::span<Viewer> viewers, double radius) {
    std::ranges::sort(viewers, {},
                      [&](const Viewer& viewer) { return std::pair(std::floor(viewer.eye.z / radius), viewer.eye.x); });
}

// These two hints save about 2% in the crowd benchmark.
void prefetch_connection(const Viewer& viewer) {
    constexpr std::size_t about_a_binary_connection = 1536;
    prefetch_bytes(viewer.connection, about_a_binary_connection);
}

void prefetch_view(const Viewer& viewer) {
    std::optional<View>& view = viewer.connection->view;
    if (!view) return;
    prefetch_items(view->watched());
    prefetch_items(view->streamed());
}

}  // namespace

void Broadcast::send(std::span<const Viewer> viewers, Time now, double load) {
    const sim::WorldDef& def = game_.world().def();
    shedder_.feel(load, 1.0 / def.tick_rate);
    beats_.clear();
    for (int phase = 0; phase < phases_of(def); ++phase) beats_.push_back(beat_for(phase, now));
    assign_phases(viewers);

    looking_.clear();
    for (const Viewer& viewer : viewers) {
        const Beat& beat = beat_of(*viewer.connection);
        if (beat.views) {
            looking_.push_back(viewer);
        } else if (viewer.connection->pressing) {
            viewer.connection->flush(stage_, beat);
        }
        if (beat.shed) ++counters_.shed_snapshots;
    }
    if (looking_.empty()) return;
    if (viewers.size() > most_in_first_phase) sort_by_place(looking_, def.interest_radius);
    refresh_stage();
    update_views();
}

const Beat& Broadcast::beat_of(const Connection& connection) const {
    return beats_[static_cast<std::size_t>(connection.phase.value_or(0)) % beats_.size()];
}

void Broadcast::update_views() {
    const auto loading = static_cast<std::size_t>(std::ranges::count_if(
        looking_, [](const Viewer& viewer) { return viewer.connection->view && viewer.connection->view->loading(); }));
    const std::size_t share = std::clamp(room_scenery_bytes / (loading + 1), least_scenery_bytes, most_scenery_bytes);

    for (const auto& [connection, eye] : looking_ahead(looking_, prefetch_connection, prefetch_view)) {
        if (connection->view) {
            const bool busy = connection->backlog() > 3 * most_scenery_bytes;
            protocol::Scratch<v1::ServerMessage> news;
            if (connection->view->update(stage_, eye, busy ? 0 : share, *news->mutable_scenery()))
                connection->send(*news);
        }
        if (connection->flush(stage_, beat_of(*connection))) ++counters_.snapshots;
    }
}

Beat Broadcast::beat_for(int phase, Time now) {
    const sim::WorldDef& def = game_.world().def();
    const Tick tick = game_.world().tick() + def.tick_rate - phase;
    const Detail detail = shedder_.detail();
    const bool due = falls_on(tick, def.snapshot_rate, def.tick_rate);
    // The phases take turns to be left out.
    const Tick number = tick * def.snapshot_rate / def.tick_rate + phase;
    const bool snapshot = due && number % detail.snapshot_stride == 0;
    const bool sparse = def.snapshot_rate < fewest_beats_a_second;
    return {.now = now,
            .views = snapshot || (sparse && falls_on(tick, fewest_beats_a_second, def.tick_rate)),
            .snapshot = snapshot && snapshots_,
            .shed = due && !detail.full(),
            .detail = detail};
}

void Broadcast::assign_phases(std::span<const Viewer> viewers) {
    if (std::ranges::all_of(viewers, [](const Viewer& viewer) { return viewer.connection->phase.has_value(); })) return;
    std::vector<int> counts(beats_.size());
    for (const Viewer& viewer : viewers) {
        if (const std::optional<int> phase = viewer.connection->phase)
            ++counts[static_cast<std::size_t>(*phase) % counts.size()];
    }
    for (const Viewer& viewer : viewers) {
        if (viewer.connection->phase) continue;
        const auto emptiest = counts[0] < most_in_first_phase ? counts.begin() : std::ranges::min_element(counts);
        viewer.connection->phase = static_cast<int>(emptiest - counts.begin());
        ++*emptiest;
    }
}

void Broadcast::refresh_stage() {
    const Tick tick = game_.world().tick();
    const bool thorough = tick >= next_survey_;
    if (thorough) next_survey_ = tick + static_cast<Tick>(beats_.size());
    stage_.replace_terrain(game_.take_terrain_changes());
    stage_.public_feed.update(game_.scripts().public_state());
    stage_.refresh(thorough, game_.scripts().visibility());
}

}  // namespace helipad::room
