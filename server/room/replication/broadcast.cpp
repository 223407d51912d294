#include "server/room/replication/broadcast.hpp"

#include <algorithm>

namespace helipad::room {
namespace {

constexpr int fewest_beats_a_second = 10;

// Scenery made on one tick. Newcomers share the room's part, so that a crowd joining at once cannot stall the tick.
constexpr std::size_t room_scenery_bytes = std::size_t{96} * 1024;
constexpr std::size_t most_scenery_bytes = std::size_t{12} * 1024;
constexpr std::size_t least_scenery_bytes = 512;

// True on `rate` ticks of each second, evenly spread.
bool falls_on(Tick tick, int rate, int tick_rate) {
    return (tick % tick_rate) * rate % tick_rate < rate;
}

}  // namespace

void Broadcast::send(std::span<const Viewer> viewers, Time now) {
    const sim::WorldDef& def = game_.world().def();
    const Tick tick = game_.world().tick();
    const bool snapshot = falls_on(tick, def.snapshot_rate, def.tick_rate);
    const bool sparse = def.snapshot_rate < fewest_beats_a_second;
    const Beat beat{.now = now,
                    .views = snapshot || (sparse && falls_on(tick, fewest_beats_a_second, def.tick_rate)),
                    .snapshot = snapshot && snapshots_};
    if (beat.views && !viewers.empty()) update_views(viewers);
    for (const Viewer& viewer : viewers) viewer.connection->flush(stage_, beat, counters_);
}

void Broadcast::update_views(std::span<const Viewer> viewers) {
    stage_.replace_terrain(game_.take_terrain_changes());
    stage_.public_feed.update(game_.scripts().public_state());
    stage_.refresh();
    const auto loading =
        std::ranges::count_if(viewers, [](const Viewer& viewer) { return viewer.connection->view->loading(); });
    const std::size_t share =
        std::clamp(room_scenery_bytes / static_cast<std::size_t>(loading + 1), least_scenery_bytes, most_scenery_bytes);
    for (const auto& [connection, eye] : viewers) {
        const bool busy = connection->backlog() > 3 * most_scenery_bytes;
        if (const auto scenery = connection->view->update(stage_, eye, busy ? 0 : share)) connection->send(*scenery);
    }
}

}  // namespace helipad::room
