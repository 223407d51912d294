#include "server/room/replication/view.hpp"

#include <algorithm>
#include <tuple>

#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

constexpr Tick remembered_seconds = 60;
constexpr Tick forgetting_interval_seconds = 2;
constexpr std::size_t id_bytes = 3;

Bounds around(Vec3 centre, double radius) {
    return expanded({centre, centre}, radius);
}

template <typename Piece>
std::size_t append(google::protobuf::RepeatedPtrField<Piece>* list, Piece piece) {
    const std::size_t bytes = piece.ByteSizeLong();
    list->Add(std::move(piece));
    return bytes;
}

}  // namespace

void View::see_off(std::span<const Watched> departed, Stage& stage, v1::Scenery& scenery) {
    for (const Watched& watched : departed) {
        if (watched.revision == Watched::unannounced) continue;
        // To be hidden looks the same as to be gone.
        if (stage.cast().id_of(watched.slot) == watched.id && !stage.cast().hides(watched.slot, viewer_)) {
            scenery.add_left(wire_id(watched.id));
            remembered_[watched.id] = {watched.revision, round_};
        } else {
            scenery.add_forgotten(wire_id(watched.id));
        }
    }
    if (!departed.empty()) {
        std::erase_if(streamed_, [&](const Streamed& entry) {
            return std::ranges::binary_search(departed, entry.id, {}, &Watched::id);
        });
    }
    if (stage.world().tick() >= next_forgetting_) forget_old(stage.world(), scenery);
    std::ranges::sort(*scenery.mutable_forgotten());
}

void View::forget_old(const sim::World& world, v1::Scenery& scenery) {
    next_forgetting_ = world.tick() + forgetting_interval_seconds * world.def().tick_rate;
    ++round_;
    erase_if(remembered_, [&](const auto& entry) {
        const auto& [id, memory] = entry;
        if (round_ - memory.left_in <= remembered_seconds / forgetting_interval_seconds || find(id) != nullptr)
            return false;
        scenery.add_forgotten(wire_id(id));
        return true;
    });
}

Watched* View::find(sim::EntityId id) {
    const auto found = std::ranges::lower_bound(watched_, id, {}, &Watched::id);
    return found != watched_.end() && found->id == id ? &*found : nullptr;
}

bool View::update(Stage& stage, Vec3 eye, std::size_t bytes, v1::Scenery& scenery) {
    eye_ = eye;
    const Cast::Changes& changes = stage.cast().look(viewer_, eye_, watched_);
    const std::vector<Errand> errands = bytes > 0 ? find_errands(changes.lacking, stage) : std::vector<Errand>{};
    see_off(changes.departed, stage, scenery);
    loading_ = loading_ && bytes == 0;
    scenery.set_tick(static_cast<std::uint64_t>(stage.world().tick()));
    std::size_t used = 0;
    for (const Errand& errand : errands) {
        loading_ = used >= bytes;
        if (loading_) break;
        used += errand.watched != nullptr ? announce(*errand.watched, stage, scenery)
                                          : add_terrain(errand.piece, stage, scenery);
    }
    return !errands.empty() || !scenery.left().empty() || !scenery.forgotten().empty();
}

std::vector<View::Errand> View::find_errands(std::span<const sim::EntityId> lacking, Stage& stage) {
    constexpr double before_all = -2;
    constexpr double before_neighbours = -1;
    std::vector<Errand> errands;
    errands.reserve(lacking.size());
    for (std::uint32_t piece = placeless_sent_; piece < stage.placeless_pieces(); ++piece) {
        errands.push_back({before_all, nullptr, piece});
    }
    const Cast& cast = stage.cast();
    for (const sim::EntityId id : lacking) {
        Watched& watched = *find(id);
        errands.push_back(
            {watched.id == viewer_ ? before_neighbours : distance(cast.at(watched.slot).bounds, eye_), &watched});
    }
    find_terrain_errands(stage, errands);
    std::ranges::sort(errands, {}, [](const Errand& errand) {
        return std::tuple(errand.distance, errand.watched != nullptr ? wire_id(errand.watched->id) : 0, errand.piece);
    });
    return errands;
}

// It looks a margin further than it must, and so need not look again until the eye has moved that far.
void View::find_terrain_errands(Stage& stage, std::vector<Errand>& errands) {
    const double radius = stage.world().def().interest_radius;
    const double margin = interest_margin(radius);
    if (outlook_ && outlook_->terrain_edits == stage.terrain_edits() && distance(outlook_->eye, eye_) <= margin) return;
    outlook_ = {eye_, stage.terrain_edits()};
    for (const std::uint32_t piece : stage.terrain_in(around(eye_, radius + margin))) {
        const double gap = distance(stage.terrain()[piece].bounds, eye_);
        if (gap > radius + margin || has_terrain(piece, stage)) continue;
        errands.push_back({gap, nullptr, piece});
        outlook_.reset();
    }
}

std::size_t View::announce(Watched& watched, Stage& stage, v1::Scenery& scenery) {
    const std::uint32_t revision = stage.cast().revision_of(watched.slot);
    if (watched.revision == revision) return 0;
    const sim::Entity& entity = *stage.cast().at(watched.slot).entity;

    std::size_t bytes = 0;
    if (Watched* parent = find(entity.parent)) bytes += announce(*parent, stage, scenery);
    const auto memory = remembered_.find(watched.id);
    if (memory != remembered_.end() && memory->second.revision == entity.revision) {
        scenery.add_entered(wire_id(watched.id));
        bytes += id_bytes;
    } else {
        if (entity.motion && entity.motion->follow) {
            bytes += add_terrain(stage.piece_of(*entity.motion->follow->path), stage, scenery);
        }
        v1::Description& description = *scenery.add_entities();
        describe(entity, description);
        bytes += description.ByteSizeLong();
    }
    if (memory != remembered_.end()) remembered_.erase(memory);
    watched.revision = revision;
    set_streamed(watched, is_streamed(entity), stage.world().tick());
    return bytes;
}

void View::set_streamed(const Watched& watched, bool streamed, Tick tick) {
    const auto place = std::ranges::lower_bound(streamed_, watched.id, {}, &Streamed::id);
    const bool was = place != streamed_.end() && place->id == watched.id;
    if (streamed && !was) streamed_.insert(place, {watched.id, watched.slot, tick});
    if (was && !streamed) streamed_.erase(place);
}

bool View::has_terrain(std::uint32_t piece, const Stage& stage) const {
    const auto sent = terrain_sent_.find(piece);
    return sent != terrain_sent_.end() && sent->second == stage.terrain()[piece].revision;
}

std::size_t View::add_terrain(std::uint32_t piece, const Stage& stage, v1::Scenery& scenery) {
    if (piece < stage.placeless_pieces()) {
        placeless_sent_ = piece + 1;
    } else {
        if (has_terrain(piece, stage)) return 0;
        terrain_sent_[piece] = stage.terrain()[piece].revision;
    }
    const auto& content = stage.terrain()[piece].content;
    if (const auto* plane = std::get_if<const Plane*>(&content)) {
        return append(scenery.mutable_planes(), describe(**plane));
    }
    if (const auto* layer = std::get_if<const TileLayer*>(&content)) {
        return append(scenery.mutable_tile_layers(), describe(**layer));
    }
    if (const auto* path = std::get_if<std::shared_ptr<const Path>>(&content))
        return append(scenery.mutable_paths(), describe(**path));
    const auto& tiles = std::get<TerrainPiece::TileChunk>(content);
    return append(scenery.mutable_tile_chunks(), describe_chunk(*tiles.layer, tiles.chunk));
}

}  // namespace helipad::room
