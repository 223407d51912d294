#include "server/room/replication/state_sender.hpp"

#include <algorithm>

#include "protocol/limits.hpp"
#include "protocol/state_codec.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

struct Change {
    Streamed* streamed;
    const protocol::CodedState* news;
    double urgency = 0;
};

using ChangeList = boost::container::small_vector<Change, 64>;

// How much each entity matters to one viewer.
class Concern {
public:
    Concern(const View& view, Stage& stage) : view_(view), cast_(stage.cast()), world_(stage.world()) {
        if (const sim::Entity* viewer = world_.find(view.viewer())) own_carrier_ = viewer->carrier;
    }

    [[nodiscard]] bool can_wait(const Streamed& entity, Detail detail) const {
        const sim::WorldDef& def = world_.def();
        const std::uint32_t stride = gap_to(entity) > def.interest_radius / 3 ? detail.far_stride : detail.near_stride;
        const Tick waited = world_.tick() - entity.sent_at;
        return !is_own(entity) && entity.sent_at >= 0 &&
               waited * def.snapshot_rate <= Tick{stride - 1} * detail.snapshot_stride * def.tick_rate;
    }

    // Waiting raises it without bound, so nothing starves.
    [[nodiscard]] double urgency_of(const Streamed& entity) const {
        constexpr double halving_distance = 15;
        constexpr double own_weight = 100;
        // A state that has gone unacknowledged for half a second was lost, and keeps its place in the queue.
        const bool lost = entity.sent_at < world_.tick() - world_.def().tick_rate / 2;
        const Tick waited = world_.tick() - (lost ? entity.acknowledged : entity.sent_at);
        return static_cast<double>(waited) *
               (is_own(entity) ? own_weight : 1 / (1 + gap_to(entity) / halving_distance));
    }

private:
    [[nodiscard]] bool is_own(const Streamed& entity) const {
        return entity.id == view_.viewer() || entity.id == own_carrier_;
    }
    [[nodiscard]] double gap_to(const Streamed& entity) const {
        return distance(cast_.at(entity.slot).bounds, view_.eye());
    }

    const View& view_;
    const Cast& cast_;
    const sim::World& world_;
    sim::EntityId own_carrier_ = sim::EntityId::none;
};

ChangeList unacknowledged_changes(View& view, Stage& stage, Detail detail) {
    const std::optional<Concern> concern = detail.full() ? std::nullopt : std::optional(Concern(view, stage));
    ChangeList changes;
    changes.reserve(view.streamed().size());
    for (Streamed& entity : view.streamed()) {
        // The two forms have histories of their own, so no earlier state can be a baseline.
        if (const bool detached = stage.hides_carrier_of(entity.slot, view.viewer()); detached != entity.detached)
            entity = {.id = entity.id, .slot = entity.slot, .announced_at = stage.world().tick(), .detached = detached};
        if (concern && concern->can_wait(entity, detail)) continue;
        if (const auto* news = stage.news_of(entity.slot, entity.acknowledged, entity.detached))
            changes.push_back({&entity, news});
    }
    return changes;
}

// For changes in order of id.
std::vector<StateBatch> encode(const ChangeList& changes, std::size_t batch_bytes) {
    std::vector<StateBatch> batches(1);
    batches.back().ids.reserve(changes.size());
    protocol::StateEncoder encoder;
    for (const Change& change : changes) {
        if (encoder.size() + protocol::max_state_bytes > batch_bytes) {
            batches.back().bytes = encoder.take();
            batches.emplace_back();
        }
        encoder.add(wire_id(change.streamed->id), *change.news);
        batches.back().ids.push_back(change.streamed->id);
    }
    batches.back().bytes = encoder.take();
    return batches;
}

// Keeps the most urgent that fit, and at least the player's own body and one more.
void trim(ChangeList& changes, const View& view, Stage& stage, std::size_t budget) {
    constexpr std::size_t fewest = 3;
    const Concern concern(view, stage);
    for (Change& change : changes) change.urgency = concern.urgency_of(*change.streamed);
    std::ranges::stable_sort(changes, std::ranges::greater{}, &Change::urgency);
    std::size_t kept = 0;
    for (std::size_t bytes = 0; kept < changes.size(); ++kept) {
        // Coded alone, an entry is no shorter than it will be among others, bar a few bits of its id.
        protocol::StateEncoder alone;
        alone.add(1, *changes[kept].news);
        bytes += alone.size();
        if (bytes > budget && kept >= fewest) break;
    }
    changes.resize(kept);
    std::ranges::sort(changes, {}, &Change::streamed);
}

void make_baselines(std::span<const sim::EntityId> ids, Tick tick, std::span<Streamed> streamed) {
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

std::vector<StateBatch> pack_states(View& view, Stage& stage, Detail detail, std::size_t budget,
                                    std::size_t batch_bytes) {
    ChangeList changes = unacknowledged_changes(view, stage, detail);
    std::vector<StateBatch> batches = encode(changes, batch_bytes);

    std::size_t total = 0;
    for (const StateBatch& batch : batches) total += batch.bytes.size();
    if (total > budget) {
        trim(changes, view, stage, budget);
        batches = encode(changes, batch_bytes);
    }
    const Tick tick = stage.world().tick();
    for (const Change& change : changes) change.streamed->sent_at = tick;
    return batches;
}

void StatesInFlight::sent(std::uint64_t sequence, Tick tick, std::span<const sim::EntityId> ids) {
    if (ids.empty()) return;
    packets_.push_back({sequence, tick, static_cast<std::uint32_t>(ids.size())});
    ids_.insert(ids_.end(), ids.begin(), ids.end());
}

void StatesInFlight::acknowledged(std::uint64_t sequence) {
    newest_acknowledged_ = std::max(newest_acknowledged_, sequence);
    const auto packet = std::ranges::lower_bound(packets_, sequence, {}, &Packet::sequence);
    if (packet != packets_.end() && packet->sequence == sequence) packet->fate = Fate::arrived;
}

void StatesInFlight::settle(View& view) {
    constexpr std::ptrdiff_t most_in_flight = 256;
    auto ids = ids_.begin();
    for (Packet& packet : packets_) {
        if (packet.fate == Fate::arrived) {
            make_baselines({&*ids, packet.count}, packet.tick, view.streamed());
            packet.fate = Fate::settled;
        }
        ids += packet.count;
    }

    auto oldest = packets_.begin();
    for (ids = ids_.begin(); oldest != packets_.end(); ids += oldest++->count) {
        const bool may_arrive =
            oldest->fate == Fate::unknown && oldest->sequence + protocol::ack_window >= newest_acknowledged_;
        if (may_arrive && packets_.end() - oldest <= most_in_flight) break;
    }
    packets_.erase(packets_.begin(), oldest);
    ids_.erase(ids_.begin(), ids);
}

}  // namespace helipad::room
