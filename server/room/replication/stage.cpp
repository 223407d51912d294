#include "server/room/replication/stage.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "protocol/json.hpp"
#include "server/geometry/prefetch.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

sim::Entity without_carrier(sim::Entity entity) {
    entity.carrier = sim::EntityId::none;
    entity.seat.reset();
    return entity;
}

}  // namespace

Stage::Stage(const sim::World& world)
    : world_(world), cast_(world.def().interest_radius), terrain_index_(world.def().interest_radius) {
    const sim::WorldDef& def = world.def();
    for (const Plane& plane : def.planes) terrain_.push_back({&plane});
    for (const TileLayer& layer : def.tile_layers) terrain_.push_back({&layer});
    placeless_pieces_ = static_cast<std::uint32_t>(terrain_.size());

    for (const auto& path : def.paths) {
        path_pieces_.emplace(path->name, terrain_.size());
        terrain_.push_back({path, path->bounds});
    }
    for (const TileLayer& layer : def.tile_layers) {
        for (const auto& [chunk, cells] : layer.chunks) {
            chunk_pieces_.emplace(std::pair(&layer, chunk), terrain_.size());
            terrain_.push_back({TerrainPiece::TileChunk{&layer, chunk}, layer.chunk_bounds(chunk)});
        }
    }
    index_terrain();
}

void Stage::replace_terrain(const sim::TerrainChanges& changes) {
    const sim::WorldDef& def = world_.def();
    terrain_edits_ += changes.paths.size() + changes.chunks.size();
    const std::size_t pieces_before = terrain_.size();
    for (const std::size_t number : changes.paths) {
        const auto& path = def.paths[number];
        TerrainPiece& piece = terrain_[piece_of(*path)];
        // Those who are near where it used to be must hear of it too.
        piece = {path, merged(piece.bounds, path->bounds), piece.revision + 1};
    }
    for (const auto& [number, chunk] : changes.chunks) {
        const TileLayer& layer = def.tile_layers[number];
        const auto [entry, is_new] = chunk_pieces_.try_emplace({&layer, chunk}, terrain_.size());
        if (is_new) terrain_.push_back({TerrainPiece::TileChunk{&layer, chunk}, layer.chunk_bounds(chunk)});
        ++terrain_[entry->second].revision;
    }
    if (!changes.paths.empty() || terrain_.size() > pieces_before) index_terrain();
}

void Stage::index_terrain() {
    std::vector<Bounds> boxes;
    for (std::size_t piece = placeless_pieces_; piece < terrain_.size(); ++piece) {
        boxes.push_back(terrain_[piece].bounds);
    }
    terrain_index_.rebuild(boxes);
}

void Stage::refresh(bool thorough, const script::Visibility& visibility) {
    visibility_ = &visibility;
    tick_ = world_.tick();
    if (std::exchange(turnover_, world_.turnover()) != world_.turnover() || thorough) cast_.refresh(world_);
    cast_.apply(visibility, world_);
    records_.resize(cast_.slots());
    detached_records_.resize(cast_.slots());
    // The viewers are about to ask for these, in no useful order. The hints save about 2% in the crowd benchmark.
    for (const std::unique_ptr<Record>& record : records_) prefetch(record.get());
    for (const std::unique_ptr<Record>& record : records_) {
        if (!record) continue;
        prefetch(record->entity);
        const auto changes = record->history.entries();
        prefetch_items(changes.last(std::min<std::size_t>(changes.size(), 2)));  // the usual baselines
    }
    if (world_.tick() < next_forgetting_) return;

    // No client can still hold a baseline from a record that nobody has looked at for so long.
    const Tick long_ago = std::max<Tick>(protocol::max_baseline_age, Tick{2} * world_.def().tick_rate);
    next_forgetting_ = world_.tick() + long_ago;
    for (auto* records : {&records_, &detached_records_}) {
        for (std::unique_ptr<Record>& record : *records)
            if (record && std::max(record->packed_at, record->printed_at) < world_.tick() - long_ago) record.reset();
    }
}

Stage::Record& Stage::record_of(Slot slot, bool detached) {
    std::unique_ptr<Record>& record = (detached ? detached_records_ : records_)[slot];
    const sim::EntityId id = cast_.id_of(slot);
    if (!record || record->id != id) [[unlikely]]
        record = std::make_unique<Record>(Record{id, cast_.at(slot).entity});
    return *record;
}

const std::vector<std::uint32_t>& Stage::terrain_in(const Bounds& region) {
    found_.clear();
    terrain_index_.find(region, found_);
    for (std::uint32_t& position : found_) position += placeless_pieces_;
    return found_;
}

void Stage::pack(Record& record, bool detached) {
    record.packed_at = tick_;
    const protocol::EntityState state =
        detached ? packed_state(without_carrier(*record.entity), world_) : packed_state(*record.entity, world_);
    const auto changes = record.history.entries();
    if (!changes.empty() && changes.back().state == state) return;
    record.history.add(tick_, state);
    record.changed_at = tick_;
}

const protocol::CodedState* Stage::news_of(Slot slot, Tick held, bool detached) {
    Record& record = record_of(slot, detached);
    if (record.packed_at != tick_) pack(record, detached);
    if (held >= record.changed_at) return nullptr;

    Code& code = record.codes[record.code_for(held)];
    if (code.made_at != tick_ || code.held != held) {
        const bool recent = held >= 0 && tick_ - held <= protocol::max_baseline_age;
        const protocol::StateHistory::Entry* earlier = recent ? record.history.as_of(held) : nullptr;
        const auto baseline =
            earlier != nullptr ? protocol::Baseline{tick_ - held, earlier->state} : protocol::Baseline{};
        code = {tick_, held, encode_state(record.history.entries().back().state, baseline, world_.def().tick_rate)};
    }
    return &code.state;
}

void Stage::append_json(std::string& out, Slot slot, Tick seen, bool detached) {
    const sim::Entity& entity = *world_.find(cast_.at(slot).id);
    if (detached || entity.teleported_at > seen) {
        protocol::append_json(out, whole_state(detached ? without_carrier(entity) : entity, seen),
                              protocol::Precision::rounded);
        return;
    }
    Record& record = record_of(slot, false);
    if (record.printed_at != world_.tick()) {
        record.printed_at = world_.tick();
        record.json.clear();
        protocol::append_json(record.json, whole_state(entity, seen), protocol::Precision::rounded);
    }
    out += record.json;
}

}  // namespace helipad::room
