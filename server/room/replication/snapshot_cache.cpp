#include "server/room/replication/snapshot_cache.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/base/prefetch.hpp"
#include "protocol/json.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/describe_controller.hpp"

namespace helipad::room {
namespace {

sim::Entity without_carrier(sim::Entity entity) {
    entity.carrier = sim::EntityId::none;
    entity.seat.reset();
    return entity;
}

}  // namespace

SnapshotCache::SnapshotCache(const sim::World& world)
    : world_(world), interest_(world.def().interest_radius), terrain_index_(world.def().interest_radius) {
    const sim::WorldDef& def = world.def();
    for (const Plane& plane : def.planes) terrain_.push_back({&plane});
    for (const TileLayer& layer : def.tile_layers) terrain_.push_back({&layer});
    global_piece_count_ = static_cast<std::uint32_t>(terrain_.size());

    for (const auto& path : def.paths) {
        path_pieces_.emplace(path->name, terrain_.size());
        terrain_.push_back({path, path->bounds});
    }
    for (const TileLayer& layer : def.tile_layers) {
        for (const auto& [chunk, cells] : layer.chunks) {
            chunk_pieces_.emplace(std::pair(&layer, chunk), terrain_.size());
            terrain_.push_back({TerrainPiece::ChunkRef{&layer, chunk}, layer.chunk_bounds(chunk)});
        }
    }
    index_terrain();
}

void SnapshotCache::replace_terrain(const sim::TerrainChanges& changes) {
    const sim::WorldDef& def = world_.def();
    terrain_edits_ += changes.paths.size() + changes.chunks.size();
    const std::size_t pieces_before = terrain_.size();
    for (const std::size_t number : changes.paths) {
        const auto& path = def.paths[number];
        TerrainPiece& piece = terrain_[piece_of(*path)];
        // Clients near the path's old position must get the update too.
        piece = {path, merged(piece.bounds, path->bounds), piece.revision + 1};
    }
    for (const auto& [number, chunk] : changes.chunks) {
        const TileLayer& layer = def.tile_layers[number];
        const auto [entry, is_new] = chunk_pieces_.try_emplace({&layer, chunk}, terrain_.size());
        if (is_new) terrain_.push_back({TerrainPiece::ChunkRef{&layer, chunk}, layer.chunk_bounds(chunk)});
        ++terrain_[entry->second].revision;
    }
    if (!changes.paths.empty() || terrain_.size() > pieces_before) index_terrain();
}

void SnapshotCache::index_terrain() {
    std::vector<Bounds> boxes;
    for (std::size_t piece = global_piece_count_; piece < terrain_.size(); ++piece) {
        boxes.push_back(terrain_[piece].bounds);
    }
    terrain_index_.rebuild(boxes);
}

void SnapshotCache::refresh(bool full, const script::ScriptSystem& scripts) {
    scripts_ = &scripts;
    visibility_ = &scripts.visibility();
    tick_ = world_.tick();
    shared_changes.clear();
    if (std::exchange(add_remove_count_, world_.add_remove_count()) != world_.add_remove_count() || full)
        interest_.refresh(world_);
    interest_.apply_visibility(*visibility_, world_);
    records_.resize(interest_.slot_count());
    detached_records_.resize(interest_.slot_count());
    // The viewers are about to ask for these, in no useful order. The hints save about 2% in the crowd benchmark.
    for (const std::unique_ptr<EntityRecord>& record : records_) prefetch(record.get());
    for (const std::unique_ptr<EntityRecord>& record : records_) {
        if (!record) continue;
        prefetch(record->entity);
        const auto changes = record->history.entries();
        prefetch_items(changes.last(std::min<std::size_t>(changes.size(), 2)));  // the usual baselines
    }
    if (world_.tick() < next_prune_) return;

    // No client can still hold a baseline from a record that nobody has looked at for so long.
    const Tick long_ago = std::max<Tick>(protocol::max_baseline_age, Tick{2} * world_.def().tick_rate);
    next_prune_ = world_.tick() + long_ago;
    for (auto* records : {&records_, &detached_records_}) {
        for (std::unique_ptr<EntityRecord>& record : *records)
            if (record && std::max(record->updated_at, record->printed_at) < world_.tick() - long_ago) record.reset();
    }
}

SnapshotCache::EntityRecord& SnapshotCache::record_of(InterestSlot slot, bool detached) {
    std::unique_ptr<EntityRecord>& record = (detached ? detached_records_ : records_)[slot];
    const sim::EntityId id = interest_.id_of(slot);
    if (!record || record->id != id) [[unlikely]]
        record = std::make_unique<EntityRecord>(EntityRecord{id, interest_.at(slot).entity});
    return *record;
}

const std::vector<std::uint32_t>& SnapshotCache::terrain_in(const Bounds& region) {
    found_.clear();
    terrain_index_.find(region, found_);
    for (std::uint32_t& position : found_) position += global_piece_count_;
    return found_;
}

void SnapshotCache::update_history(EntityRecord& record, bool detached) {
    record.updated_at = tick_;
    const protocol::EntityState state =
        detached ? to_entity_state(without_carrier(*record.entity), world_) : to_entity_state(*record.entity, world_);
    const auto changes = record.history.entries();
    if (!changes.empty() && changes.back().state == state) return;
    record.history.add(tick_, state);
    record.changed_at = tick_;
}

const protocol::EncodedState* SnapshotCache::encode_delta(InterestSlot slot, Tick baseline_tick, bool detached) {
    EntityRecord& record = record_of(slot, detached);
    if (record.updated_at != tick_) update_history(record, detached);
    if (baseline_tick >= record.changed_at) return nullptr;

    CachedDelta& delta = record.deltas[record.delta_index(baseline_tick)];
    if (delta.encoded_at != tick_ || delta.baseline_tick != baseline_tick) {
        const bool recent = baseline_tick >= 0 && tick_ - baseline_tick <= protocol::max_baseline_age;
        const protocol::StateHistory::Entry* earlier = recent ? record.history.at_or_before(baseline_tick) : nullptr;
        const auto baseline =
            earlier != nullptr ? protocol::Baseline{tick_ - baseline_tick, earlier->state} : protocol::Baseline{};
        delta = {tick_, baseline_tick,
                 encode_state(record.history.entries().back().state, baseline, world_.def().tick_rate)};
    }
    return &delta.state;
}

const SnapshotCache::SharedControllerState* SnapshotCache::shared_controller_state(InterestSlot slot) {
    EntityRecord& record = record_of(slot, false);
    if (!record.entity->controller) return nullptr;
    if (!record.controller) record.controller = std::make_unique<SharedControllerState>();
    SharedControllerState& shared = *record.controller;
    if (std::exchange(shared.updated_at, tick_) == tick_) return &shared;
    v1::ControllerUpdate update;
    describe_shared_state(*record.entity, update);
    if (shared.revision == 0 || update.height() != shared.update.height() ||
        !std::ranges::equal(update.values(), shared.update.values())) {
        shared.update = std::move(update);
        shared.revision = ++controller_revision_;
    }
    return &shared;
}

void SnapshotCache::append_json(std::string& out, InterestSlot slot, Tick seen, bool detached) {
    const sim::Entity& entity = *world_.find(interest_.at(slot).id);
    if (detached || entity.teleported_at > seen) {
        protocol::append_json(out, to_wire_entity(detached ? without_carrier(entity) : entity, seen),
                              protocol::Precision::rounded);
        return;
    }
    EntityRecord& record = record_of(slot, false);
    if (record.printed_at != world_.tick()) {
        record.printed_at = world_.tick();
        record.json.clear();
        protocol::append_json(record.json, to_wire_entity(entity, seen), protocol::Precision::rounded);
    }
    out += record.json;
}

}  // namespace helipad::room
