#include "server/room/replication/client_view.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

constexpr Tick remembered_seconds = 60;
constexpr Tick prune_interval_seconds = 2;
constexpr std::size_t id_bytes = 3;
constexpr std::size_t name_overhead_bytes = 3;

Bounds bounds_around(Vec3 centre, double radius) {
    return expanded({centre, centre}, radius);
}

// A reference also counts for a little of its piece, so that no message gives the client too much to build at once.
std::size_t reference_bytes(const KeptPieces& kept, std::uint32_t piece) {
    constexpr std::size_t max_expansion = 64;
    return 2 * id_bytes + kept.scenery().size_of(piece) / max_expansion;
}

template <typename Piece>
std::size_t append(google::protobuf::RepeatedPtrField<Piece>* list, Piece piece, std::optional<std::uint32_t> number) {
    if (number) piece.set_piece(*number);
    const std::size_t bytes = piece.ByteSizeLong();
    list->Add(std::move(piece));
    return bytes;
}

}  // namespace

void ClientView::remove_departed(std::span<const VisibleEntity> departed, SnapshotCache& cache, v1::Scenery& scenery) {
    for (const VisibleEntity& visible : departed) {
        if (visible.revision == VisibleEntity::unannounced) continue;
        // To the client, a hidden entity looks the same as a removed one.
        if (cache.interest().id_of(visible.slot) == visible.id && !cache.interest().hides(visible.slot, viewer_)) {
            scenery.add_left(wire_id(visible.id));
            remembered_[visible.id] = {visible.revision, prune_round_};
        } else {
            scenery.add_forgotten(wire_id(visible.id));
        }
    }
    if (!departed.empty()) {
        std::erase_if(streamed_, [&](const StreamedEntity& entry) {
            return std::ranges::binary_search(departed, entry.id, {}, &VisibleEntity::id);
        });
    }
    if (cache.world().tick() >= next_prune_) prune_remembered(cache.world(), scenery);
    std::ranges::sort(*scenery.mutable_forgotten());
}

void ClientView::prune_remembered(const sim::World& world, v1::Scenery& scenery) {
    next_prune_ = world.tick() + prune_interval_seconds * world.def().tick_rate;
    ++prune_round_;
    erase_if(remembered_, [&](const auto& entry) {
        const auto& [id, remembered] = entry;
        if (prune_round_ - remembered.left_in <= remembered_seconds / prune_interval_seconds || find(id) != nullptr)
            return false;
        scenery.add_forgotten(wire_id(id));
        return true;
    });
}

VisibleEntity* ClientView::find(sim::EntityId id) {
    const auto found = std::ranges::lower_bound(visible_.entities, id, {}, &VisibleEntity::id);
    return found != visible_.entities.end() && found->id == id ? &*found : nullptr;
}

bool ClientView::update(SnapshotCache& cache, Vec3 viewpoint, std::size_t bytes, v1::Scenery& scenery) {
    viewpoint_ = viewpoint;
    const InterestIndex::VisibilityChanges& changes = cache.interest().update_visible(viewer_, viewpoint_, visible_);
    const std::vector<PendingUpdate> updates =
        bytes > 0 ? find_pending_updates(changes.undescribed, cache) : std::vector<PendingUpdate>{};
    remove_departed(changes.left, cache, scenery);
    loading_ = loading_ && bytes == 0;
    scenery.set_tick(static_cast<std::uint64_t>(cache.world().tick()));
    std::size_t used = 0;
    for (const PendingUpdate& pending : updates) {
        loading_ = used >= bytes;
        if (loading_) break;
        used += pending.entity != nullptr ? announce(*pending.entity, cache, scenery)
                                          : add_terrain(pending.piece, cache, scenery);
    }
    if (!shared_.update(cache.scripts(), cache.shared_changes, viewer_, visible(), bytes, scenery))
        loading_ = loading_ || reported_loading_;
    if (bytes > 0) joints_.update(cache.world(), visible(), scenery);
    return !updates.empty() || !scenery.left().empty() || !scenery.forgotten().empty() || !scenery.shared().empty() ||
           !scenery.joints().empty() || !scenery.joints_gone().empty();
}

bool ClientView::report_progress(SnapshotCache& cache, std::size_t bytes, v1::Scenery& scenery) {
    // The list comes last, so that it has what was removed while its description was still waiting.
    if (next_removal_ && !loading_) list_removed(cache, bytes, scenery);
    if (std::exchange(reported_loading_, loading_) == loading_) return scenery.has_removed();
    scenery.set_complete(!loading_);
    return true;
}

// Later removals are not listed, as they would tell the client what happens out of its view.
void ClientView::list_removed(SnapshotCache& cache, std::size_t bytes, v1::Scenery& scenery) {
    std::size_t used = scenery.ByteSizeLong();
    for (const std::size_t index : cache.level_removals().removed().subspan(*next_removal_)) {
        loading_ = used >= bytes;
        if (loading_) return;
        const sim::EntityDef& def = cache.world().def().entities[index];
        scenery.mutable_removed()->add_names(def.name);
        if (def.node) scenery.mutable_removed()->add_nodes(def.node->path);
        used += def.name.size() + (def.node ? def.node->path.size() : 0) + name_overhead_bytes;
        ++*next_removal_;
    }
    next_removal_.reset();
}

std::vector<ClientView::PendingUpdate> ClientView::find_pending_updates(std::span<const sim::EntityId> undescribed,
                                                                        SnapshotCache& cache) {
    constexpr double before_all = -2;
    constexpr double before_neighbours = -1;
    std::vector<PendingUpdate> updates;
    updates.reserve(undescribed.size());
    for (std::uint32_t piece = global_pieces_sent_; piece < cache.global_piece_count(); ++piece) {
        updates.push_back({before_all, nullptr, piece});
    }
    const InterestIndex& interest = cache.interest();
    for (const sim::EntityId id : undescribed) {
        VisibleEntity& visible = *find(id);
        updates.push_back(
            {visible.id == viewer_ ? before_neighbours : distance(interest.at(visible.slot).bounds, viewpoint_),
             &visible});
    }
    find_pending_terrain(cache, updates);
    std::ranges::sort(updates, {}, [](const PendingUpdate& pending) {
        return std::tuple(pending.distance, pending.entity != nullptr ? wire_id(pending.entity->id) : 0, pending.piece);
    });
    return updates;
}

// It searches a margin further than it must, and so need not search again until the viewpoint has moved that far.
void ClientView::find_pending_terrain(SnapshotCache& cache, std::vector<PendingUpdate>& updates) {
    const double radius = cache.world().def().interest_radius;
    const double margin = interest_margin(radius);
    if (last_terrain_check_ && last_terrain_check_->terrain_edits == cache.terrain_edits() &&
        distance(last_terrain_check_->viewpoint, viewpoint_) <= margin)
        return;
    last_terrain_check_ = {viewpoint_, cache.terrain_edits()};
    for (const std::uint32_t piece : cache.terrain_in(bounds_around(viewpoint_, radius + margin))) {
        const double gap = distance(cache.terrain()[piece].bounds, viewpoint_);
        if (gap > radius + margin || has_terrain(piece, cache)) continue;
        updates.push_back({gap, nullptr, piece});
        last_terrain_check_.reset();
    }
}

std::size_t ClientView::announce(VisibleEntity& visible, SnapshotCache& cache, v1::Scenery& scenery) {
    const std::uint32_t revision = cache.interest().revision_of(visible.slot);
    if (visible.revision == revision) return 0;
    const sim::Entity& entity = *cache.interest().at(visible.slot).entity;

    std::size_t bytes = 0;
    if (VisibleEntity* parent = find(entity.parent)) bytes += announce(*parent, cache, scenery);
    const auto remembered = remembered_.find(visible.id);
    if (remembered != remembered_.end() && remembered->second.revision == entity.revision) {
        scenery.add_entered(wire_id(visible.id));
        bytes += id_bytes;
    } else {
        if (entity.motion && entity.motion->follow) {
            bytes += add_terrain(cache.piece_of(*entity.motion->follow->path), cache, scenery);
        }
        bytes += add_description(entity, scenery);
    }
    if (remembered != remembered_.end()) remembered_.erase(remembered);
    visible.revision = revision;
    set_streamed(visible, is_streamed(entity), cache.world().tick());
    return bytes;
}

std::size_t ClientView::add_description(const sim::Entity& entity, v1::Scenery& scenery) const {
    const std::optional<std::uint32_t> piece = fixed_piece(entity);
    if (piece && kept_->contains(*piece)) {
        for (const std::uint32_t number : {*piece, wire_id(entity.id), wire_id(entity.parent)})
            scenery.mutable_kept()->add_entities(number);
        return reference_bytes(*kept_, *piece);
    }
    v1::Description& description = *scenery.add_entities();
    describe(entity, description);
    if (piece) description.set_piece(*piece);
    return description.ByteSizeLong();
}

void ClientView::set_streamed(const VisibleEntity& visible, bool streamed, Tick tick) {
    const auto place = std::ranges::lower_bound(streamed_, visible.id, {}, &StreamedEntity::id);
    const bool was = place != streamed_.end() && place->id == visible.id;
    if (streamed && !was) streamed_.insert(place, {visible.id, visible.slot, tick});
    if (was && !streamed) streamed_.erase(place);
}

bool ClientView::has_terrain(std::uint32_t piece, const SnapshotCache& cache) const {
    const auto sent = terrain_sent_.find(piece);
    return sent != terrain_sent_.end() && sent->second == cache.terrain()[piece].revision;
}

std::size_t ClientView::add_terrain(std::uint32_t piece, const SnapshotCache& cache, v1::Scenery& scenery) {
    if (piece < cache.global_piece_count()) {
        global_pieces_sent_ = piece + 1;
    } else {
        if (has_terrain(piece, cache)) return 0;
        terrain_sent_[piece] = cache.terrain()[piece].revision;
    }
    const auto& content = cache.terrain()[piece].content;
    if (const auto* plane = std::get_if<const Plane*>(&content))
        return (*scenery.add_planes() = describe(**plane)).ByteSizeLong();
    const auto add = [&](auto* list, const auto& source, const auto& make_message) {
        const std::optional<std::uint32_t> number = fixed_piece(source);
        if (!number || !kept_->contains(*number)) return append(list, make_message(), number);
        scenery.mutable_kept()->add_terrain(*number);
        return reference_bytes(*kept_, *number);
    };
    if (const auto* layer = std::get_if<const TileLayer*>(&content))
        return add(scenery.mutable_tile_layers(), **layer, [&] { return describe(**layer); });
    if (const auto* path = std::get_if<std::shared_ptr<const Path>>(&content))
        return add(scenery.mutable_paths(), **path, [&] { return describe(**path); });
    const auto& tiles = std::get<TerrainPiece::ChunkRef>(content);
    v1::TileChunk chunk = describe_chunk(*tiles.layer, tiles.chunk);
    return add(scenery.mutable_tile_chunks(), chunk, [&] { return std::move(chunk); });
}

}  // namespace helipad::room
