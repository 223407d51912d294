#include "server/room/replication/stage.hpp"

#include <algorithm>

#include "protocol/json.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::room {

Stage::Stage(const sim::World& world)
    : world_(world), entity_index_(world.def().interest_radius / 2), terrain_index_(world.def().interest_radius) {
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
    boxes_.clear();
    for (std::size_t piece = placeless_pieces_; piece < terrain_.size(); ++piece) {
        boxes_.push_back(terrain_[piece].bounds);
    }
    terrain_index_.rebuild(boxes_);
}

void Stage::refresh() {
    indexed_.clear();
    boxes_.clear();
    always_visible_.clear();
    for (const sim::Entity* entity : world_.entities()) {
        if (entity->def->always_visible) {
            always_visible_.push_back(entity);
        } else if (entity->parent == sim::EntityId::none) {
            indexed_.push_back(entity);
            boxes_.push_back(entity->bounds);
        }
    }
    entity_index_.rebuild(boxes_);

    // No client can still hold a baseline from a record that nobody has looked at for so long.
    const Tick stale = world_.tick() - std::max<Tick>(protocol::max_baseline_age, Tick{2} * world_.def().tick_rate);
    std::erase_if(records_,
                  [&](const auto& entry) { return std::max(entry.second.packed_at, entry.second.printed_at) < stale; });
}

const std::vector<const sim::Entity*>& Stage::entities_in(const Bounds& region) {
    found_.clear();
    entity_index_.find(region, found_);
    found_entities_ = always_visible_;
    for (const std::uint32_t position : found_) found_entities_.push_back(indexed_[position]);
    return found_entities_;
}

const std::vector<std::uint32_t>& Stage::terrain_in(const Bounds& region) {
    found_.clear();
    terrain_index_.find(region, found_);
    for (std::uint32_t& position : found_) position += placeless_pieces_;
    return found_;
}

const protocol::StateHistory& Stage::history_of(const sim::Entity& entity) {
    Record& record = records_[entity.id];
    if (record.packed_at != world_.tick()) {
        record.packed_at = world_.tick();
        const protocol::EntityState state = packed_state(entity, world_);
        const auto changes = record.history.entries();
        if (changes.empty() || changes.back().state != state) record.history.add(world_.tick(), state);
    }
    return record.history;
}

void Stage::append_json(std::string& out, const sim::Entity& entity, Tick seen) {
    if (entity.teleported_at > seen) {
        protocol::append_json(out, whole_state(entity, seen), protocol::Precision::rounded);
        return;
    }
    Record& record = records_[entity.id];
    if (record.printed_at != world_.tick()) {
        record.printed_at = world_.tick();
        record.json.clear();
        protocol::append_json(record.json, whole_state(entity, seen), protocol::Precision::rounded);
    }
    out += record.json;
}

}  // namespace helipad::room
