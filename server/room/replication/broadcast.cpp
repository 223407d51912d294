#include "server/room/replication/broadcast.hpp"

#include <algorithm>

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

}  // namespace

void Broadcast::send(std::span<const Viewer> viewers, Time now, double load) {
    const sim::WorldDef& def = game_.world().def();
    shedder_.feel(load, 1.0 / def.tick_rate);
    beats_.clear();
    for (int phase = 0; phase < phases_of(def); ++phase) beats_.push_back(beat_for(phase, now));
    assign_phases(viewers);

    const auto beat_of = [&](const Viewer& viewer) -> const Beat& {
        return beats_[static_cast<std::size_t>(viewer.connection->phase.value_or(0)) % beats_.size()];
    };
    std::size_t looking = 0;
    std::size_t loading = 0;
    for (const Viewer& viewer : viewers) {
        if (!beat_of(viewer).views) continue;
        ++looking;
        if (const std::optional<View>& view = viewer.connection->view; view && view->loading()) ++loading;
    }
    if (looking > 0) refresh_stage();
    const std::size_t share = std::clamp(room_scenery_bytes / (loading + 1), least_scenery_bytes, most_scenery_bytes);

    for (const Viewer& viewer : viewers) {
        Connection& connection = *viewer.connection;
        const Beat& beat = beat_of(viewer);
        if (beat.views && connection.view) {
            const bool busy = connection.backlog() > 3 * most_scenery_bytes;
            if (const auto news = connection.view->update(stage_, viewer.eye, busy ? 0 : share)) connection.send(*news);
        }
        connection.flush(stage_, beat);
        if (beat.snapshot) ++counters_.snapshots;
        if (beat.shed) ++counters_.shed_snapshots;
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
    stage_.refresh(thorough);
}

}  // namespace helipad::room
