#include "server/room/replication/state_sender.hpp"

#include <algorithm>

#include "protocol/limits.hpp"
#include "protocol/state_codec.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

struct Change {
    Watched* watched;
    protocol::EntityState state;
    protocol::Baseline baseline;
    double urgency = 0;
};

std::vector<Change> unacknowledged_changes(View& view, Stage& stage) {
    std::vector<Change> changes;
    for (Watched& watched : view.watched()) {
        if (!watched.streamed) continue;
        const protocol::StateHistory& history = stage.history_of(*watched.entity);
        const protocol::StateHistory::Entry& newest = history.entries().back();
        if (watched.acknowledged >= newest.tick) continue;

        Change& change = changes.emplace_back(&watched, newest.state);
        const Tick age = stage.world().tick() - watched.acknowledged;
        const auto* held = age <= protocol::max_baseline_age ? history.as_of(watched.acknowledged) : nullptr;
        if (held != nullptr) change.baseline = {age, held->state};
    }
    return changes;
}

// Waiting raises urgency without bound, so nothing starves.
void sort_by_urgency(std::vector<Change>& changes, const View& view, const sim::World& world) {
    constexpr double halving_distance = 15;
    constexpr double own_weight = 100;
    const sim::Entity* viewer = world.find(view.viewer());
    const sim::EntityId own_carrier = viewer != nullptr ? viewer->carrier : sim::EntityId::none;
    for (Change& change : changes) {
        const Watched& watched = *change.watched;
        const bool own = watched.id == view.viewer() || watched.id == own_carrier;
        const double nearness = 1 / (1 + distance(watched.entity->bounds, view.eye()) / halving_distance);
        // A state that has gone unacknowledged for half a second was lost, and keeps its place in the queue.
        const bool lost = watched.sent_at < world.tick() - world.def().tick_rate / 2;
        const Tick waited = world.tick() - (lost ? watched.acknowledged : watched.sent_at);
        change.urgency = static_cast<double>(waited) * (own ? own_weight : nearness);
    }
    std::ranges::stable_sort(changes, std::ranges::greater{}, &Change::urgency);
}

// For changes in order of id.
std::vector<StateBatch> encode(const std::vector<Change>& changes, int tick_rate, std::size_t batch_bytes) {
    std::vector<StateBatch> batches(1);
    protocol::StateEncoder encoder(tick_rate);
    for (const Change& change : changes) {
        if (encoder.bytes().size() + protocol::max_state_bytes > batch_bytes) {
            batches.back().bytes = encoder.bytes();
            batches.emplace_back();
            encoder = protocol::StateEncoder(tick_rate);
        }
        encoder.add(wire_id(change.watched->id), change.state, change.baseline);
        batches.back().ids.push_back(change.watched->id);
    }
    batches.back().bytes = encoder.bytes();
    return batches;
}

// Keeps the most urgent that fit, and at least the player's own body and one more.
void trim(std::vector<Change>& changes, const View& view, const sim::World& world, std::size_t budget) {
    constexpr std::size_t fewest = 3;
    sort_by_urgency(changes, view, world);
    std::size_t kept = 0;
    for (std::size_t bytes = 0; kept < changes.size(); ++kept) {
        // Coded alone, an entry is no shorter than it will be among others, bar a few bits of its id.
        protocol::StateEncoder alone(world.def().tick_rate);
        alone.add(1, changes[kept].state, changes[kept].baseline);
        bytes += alone.bytes().size();
        if (bytes > budget && kept >= fewest) break;
    }
    changes.resize(kept);
    std::ranges::sort(changes, {}, [](const Change& change) { return change.watched->id; });
}

}  // namespace

std::vector<StateBatch> pack_states(View& view, Stage& stage, std::size_t budget, std::size_t batch_bytes) {
    const sim::World& world = stage.world();
    std::vector<Change> changes = unacknowledged_changes(view, stage);
    std::vector<StateBatch> batches = encode(changes, world.def().tick_rate, batch_bytes);

    std::size_t total = 0;
    for (const StateBatch& batch : batches) total += batch.bytes.size();
    if (total > budget) {
        trim(changes, view, world, budget);
        batches = encode(changes, world.def().tick_rate, batch_bytes);
    }
    for (const Change& change : changes) change.watched->sent_at = world.tick();
    return batches;
}

void StatesInFlight::sent(std::uint64_t sequence, Tick tick, std::vector<sim::EntityId> ids) {
    constexpr std::size_t most_in_flight = 256;
    if (ids.empty()) return;
    if (packets_.size() == most_in_flight) packets_.pop_front();
    packets_.push_back({sequence, tick, std::move(ids)});
}

void StatesInFlight::acknowledged(std::uint64_t sequence, View& view) {
    while (!packets_.empty() && packets_.front().sequence + protocol::ack_window < sequence) packets_.pop_front();
    const auto packet = std::ranges::lower_bound(packets_, sequence, {}, &Packet::sequence);
    if (packet == packets_.end() || packet->sequence != sequence) return;
    for (const sim::EntityId id : packet->ids) {
        Watched* watched = view.find(id);
        // A client drops an entity's states when it leaves the view, so those of an earlier visit do not count.
        if (watched != nullptr && watched->announced && packet->tick >= watched->announced_at) {
            watched->acknowledged = std::max(watched->acknowledged, packet->tick);
        }
    }
    packets_.erase(packet);
}

}  // namespace helipad::room
