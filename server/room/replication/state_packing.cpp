#include "server/room/replication/state_packing.hpp"

#include <algorithm>

#include "core/wire/limits.hpp"
#include "core/wire/state_codec.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

struct StateUpdate {
    StreamedEntity* streamed;
    const protocol::EncodedState* delta;
    double priority = 0;
};

using StateUpdates = boost::container::small_vector<StateUpdate, 64>;

// Ranks entities' updates for one viewer.
class UpdatePrioritizer {
public:
    UpdatePrioritizer(const ClientView& view, SnapshotCache& cache)
        : view_(view), interest_(cache.interest()), world_(cache.world()) {
        if (const sim::Entity* viewer = world_.find(view.viewer())) own_carrier_ = viewer->carrier;
    }

    [[nodiscard]] bool can_wait(const StreamedEntity& entity, SnapshotDetail detail) const {
        const sim::WorldDef& def = world_.def();
        const std::uint32_t stride =
            distance_to(entity) > def.interest_radius / 3 ? detail.far_stride : detail.near_stride;
        const Tick waited = world_.tick() - entity.sent_at;
        return !is_own(entity) && entity.sent_at >= 0 &&
               waited * def.snapshot_rate <= Tick{stride - 1} * detail.snapshot_stride * def.tick_rate;
    }

    // Waiting raises it without bound, so nothing starves.
    [[nodiscard]] double priority_of(const StreamedEntity& entity) const {
        constexpr double halving_distance = 15;
        constexpr double own_weight = 100;
        // A state that has gone unacknowledged for half a second was lost, and keeps its place in the queue.
        const bool lost = entity.sent_at < world_.tick() - world_.def().tick_rate / 2;
        const Tick waited = world_.tick() - (lost ? entity.acknowledged : entity.sent_at);
        return static_cast<double>(waited) *
               (is_own(entity) ? own_weight : 1 / (1 + distance_to(entity) / halving_distance));
    }

private:
    [[nodiscard]] bool is_own(const StreamedEntity& entity) const {
        return entity.id == view_.viewer() || entity.id == own_carrier_;
    }
    [[nodiscard]] double distance_to(const StreamedEntity& entity) const {
        return distance(interest_.at(entity.slot).bounds, view_.viewpoint());
    }

    const ClientView& view_;
    const InterestIndex& interest_;
    const sim::World& world_;
    sim::EntityId own_carrier_ = sim::EntityId::none;
};

StateUpdates collect_updates(ClientView& view, SnapshotCache& cache, SnapshotDetail detail) {
    const std::optional<UpdatePrioritizer> prioritizer =
        detail.full() ? std::nullopt : std::optional(UpdatePrioritizer(view, cache));
    StateUpdates updates;
    updates.reserve(view.streamed().size());
    for (StreamedEntity& entity : view.streamed()) {
        // Attached and detached states have separate histories, so no earlier state can be a baseline.
        if (const bool detached = cache.hides_carrier_of(entity.slot, view.viewer()); detached != entity.detached)
            entity = {.id = entity.id, .slot = entity.slot, .announced_at = cache.world().tick(), .detached = detached};
        if (prioritizer && prioritizer->can_wait(entity, detail)) continue;
        if (const auto* delta = cache.encode_delta(entity.slot, entity.acknowledged, entity.detached))
            updates.push_back({&entity, delta});
    }
    return updates;
}

// The updates must be in order of id.
std::vector<StateBatch> encode_batches(const StateUpdates& updates, std::size_t batch_bytes) {
    std::vector<StateBatch> batches(1);
    batches.back().ids.reserve(updates.size());
    protocol::StateEncoder encoder;
    for (const StateUpdate& update : updates) {
        if (encoder.size() + protocol::max_state_bytes > batch_bytes) {
            batches.back().bytes = encoder.take();
            batches.emplace_back();
        }
        encoder.add(wire_id(update.streamed->id), *update.delta);
        batches.back().ids.push_back(update.streamed->id);
    }
    batches.back().bytes = encoder.take();
    return batches;
}

// Keeps the most urgent that fit, and at least the player's own body and one more.
void trim_to_budget(StateUpdates& updates, const ClientView& view, SnapshotCache& cache, std::size_t budget) {
    constexpr std::size_t min_updates = 3;
    const UpdatePrioritizer prioritizer(view, cache);
    for (StateUpdate& update : updates) update.priority = prioritizer.priority_of(*update.streamed);
    std::ranges::stable_sort(updates, std::ranges::greater{}, &StateUpdate::priority);
    std::size_t kept = 0;
    for (std::size_t bytes = 0; kept < updates.size(); ++kept) {
        // An entry encoded alone is at least as long as it will be among others, apart from a few bits of its id.
        protocol::StateEncoder alone;
        alone.add(1, *updates[kept].delta);
        bytes += alone.size();
        if (bytes > budget && kept >= min_updates) break;
    }
    updates.resize(kept);
    std::ranges::sort(updates, {}, &StateUpdate::streamed);
}

void mark_acknowledged(std::span<const sim::EntityId> ids, Tick tick, std::span<StreamedEntity> streamed) {
    auto entity = streamed.begin();
    for (const sim::EntityId id : ids) {
        while (entity != streamed.end() && entity->id < id) ++entity;
        // A client drops an entity's states when it leaves the view, so those of an earlier visit do not count.
        if (entity != streamed.end() && entity->id == id && tick >= entity->announced_at) {
            entity->acknowledged = std::max(entity->acknowledged, tick);
        }
    }
}

}  // namespace

std::vector<StateBatch> pack_states(ClientView& view, SnapshotCache& cache, SnapshotDetail detail, std::size_t budget,
                                    std::size_t batch_bytes) {
    StateUpdates updates = collect_updates(view, cache, detail);
    std::vector<StateBatch> batches = encode_batches(updates, batch_bytes);

    std::size_t total = 0;
    for (const StateBatch& batch : batches) total += batch.bytes.size();
    if (total > budget) {
        trim_to_budget(updates, view, cache, budget);
        batches = encode_batches(updates, batch_bytes);
    }
    const Tick tick = cache.world().tick();
    for (const StateUpdate& update : updates) update.streamed->sent_at = tick;
    return batches;
}

void StatesInFlight::record_sent(std::uint64_t sequence, Tick tick, std::span<const sim::EntityId> ids) {
    if (ids.empty()) return;
    packets_.push_back({sequence, tick, static_cast<std::uint32_t>(ids.size())});
    ids_.insert(ids_.end(), ids.begin(), ids.end());
}

void StatesInFlight::record_ack(std::uint64_t sequence) {
    newest_acknowledged_ = std::max(newest_acknowledged_, sequence);
    const auto packet = std::ranges::lower_bound(packets_, sequence, {}, &InFlightPacket::sequence);
    if (packet != packets_.end() && packet->sequence == sequence) packet->ack_state = AckState::acked;
}

void StatesInFlight::apply_acks(ClientView& view) {
    constexpr std::ptrdiff_t max_in_flight = 256;
    auto ids = ids_.begin();
    for (InFlightPacket& packet : packets_) {
        if (packet.ack_state == AckState::acked) {
            mark_acknowledged({&*ids, packet.count}, packet.tick, view.streamed());
            packet.ack_state = AckState::applied;
        }
        ids += packet.count;
    }

    auto oldest = packets_.begin();
    for (ids = ids_.begin(); oldest != packets_.end(); ids += oldest++->count) {
        const bool may_arrive =
            oldest->ack_state == AckState::unknown && oldest->sequence + protocol::ack_window >= newest_acknowledged_;
        if (may_arrive && packets_.end() - oldest <= max_in_flight) break;
    }
    packets_.erase(packets_.begin(), oldest);
    ids_.erase(ids_.begin(), ids);
}

}  // namespace helipad::room
