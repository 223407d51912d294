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

// Adds an entity with all that a client needs to place it: its parent, its parts and what carries it.
void add_with_relatives(const sim::Entity& entity, const sim::World& world, std::vector<Watched>& out) {
    constexpr int tallest_stack = 16;
    const sim::Entity* next = entity.parent == sim::EntityId::none ? &entity : world.find(entity.parent);
    for (int depth = 0; next != nullptr && depth < tallest_stack; ++depth) {
        out.push_back({next->id, next});
        for (const sim::EntityId part : next->parts) out.push_back({part, world.find(part)});
        next = next->carrier == sim::EntityId::none ? nullptr : world.find(next->carrier);
    }
}

template <typename Piece>
std::size_t append(google::protobuf::RepeatedPtrField<Piece>* list, Piece piece) {
    const std::size_t bytes = piece.ByteSizeLong();
    list->Add(std::move(piece));
    return bytes;
}

}  // namespace

// An entity or a piece of terrain that the client lacks.
struct View::Errand {
    double distance;
    Watched* watched;
    std::uint32_t piece;
};

double interest_margin(double interest_radius) {
    return std::min(2.0, interest_radius / 10);
}

void View::look_around(Stage& stage) {
    const sim::World& world = stage.world();
    std::vector<Watched> next = in_range(stage);
    auto old = watched_.begin();
    for (Watched& watched : next) {
        for (; old != watched_.end() && old->id < watched.id; ++old) depart(*old, world);
        if (old != watched_.end() && old->id == watched.id) watched = *old++;
    }
    for (; old != watched_.end(); ++old) depart(*old, world);
    watched_ = std::move(next);

    if (world.tick() >= next_forgetting_) forget_old(world);
}

std::vector<Watched> View::in_range(Stage& stage) {
    const double radius = stage.world().def().interest_radius;
    const double outer_radius = radius + interest_margin(radius);
    std::vector<Watched> found;
    found.reserve(watched_.size() * 5 / 4);
    for (const sim::Entity* entity : stage.entities_in(around(eye_, outer_radius))) {
        const double gap = distance(entity->bounds, eye_);
        if (gap <= radius || entity->def->always_visible || (gap <= outer_radius && find(entity->id) != nullptr)) {
            add_with_relatives(*entity, stage.world(), found);
        }
    }
    std::ranges::sort(found, {}, &Watched::id);
    found.erase(std::ranges::unique(found, {}, &Watched::id).begin(), found.end());
    return found;
}

void View::depart(const Watched& watched, const sim::World& world) {
    if (!watched.announced) return;
    if (world.find(watched.id) == nullptr) {
        forgotten_.push_back(wire_id(watched.id));
        return;
    }
    left_.push_back(wire_id(watched.id));
    remembered_[watched.id] = {watched.revision, world.tick()};
}

void View::forget_old(const sim::World& world) {
    const Tick tick_rate = world.def().tick_rate;
    next_forgetting_ = world.tick() + forgetting_interval_seconds * tick_rate;
    std::erase_if(remembered_, [&](const auto& entry) {
        const auto& [id, memory] = entry;
        if (memory.left_at > world.tick() - remembered_seconds * tick_rate || find(id) != nullptr) return false;
        forgotten_.push_back(wire_id(id));
        return true;
    });
}

Watched* View::find(sim::EntityId id) {
    const auto found = std::ranges::lower_bound(watched_, id, {}, &Watched::id);
    return found != watched_.end() && found->id == id ? &*found : nullptr;
}

std::optional<v1::ServerMessage> View::update(Stage& stage, Vec3 eye, std::size_t bytes) {
    eye_ = eye;
    look_around(stage);
    const std::vector<Errand> wanted = bytes > 0 ? errands(stage) : std::vector<Errand>{};
    loading_ = loading_ && bytes == 0;
    if (wanted.empty() && left_.empty() && forgotten_.empty()) return std::nullopt;

    v1::ServerMessage message;
    v1::Scenery& scenery = *message.mutable_scenery();
    scenery.set_tick(static_cast<std::uint64_t>(stage.world().tick()));
    std::size_t used = 0;
    for (const Errand& errand : wanted) {
        loading_ = used >= bytes;
        if (loading_) break;
        used += errand.watched != nullptr ? announce(*errand.watched, stage, scenery)
                                          : add_terrain(errand.piece, stage, scenery);
    }
    std::ranges::sort(forgotten_);
    scenery.mutable_left()->Add(left_.begin(), left_.end());
    scenery.mutable_forgotten()->Add(forgotten_.begin(), forgotten_.end());
    left_.clear();
    forgotten_.clear();
    return message;
}

std::vector<View::Errand> View::errands(Stage& stage) {
    constexpr double before_all = -2;
    constexpr double before_neighbours = -1;
    std::vector<Errand> wanted;
    for (std::uint32_t piece = placeless_sent_; piece < stage.placeless_pieces(); ++piece) {
        wanted.push_back({before_all, nullptr, piece});
    }
    for (Watched& watched : watched_) {
        if (watched.announced && watched.revision == watched.entity->revision) continue;
        wanted.push_back(
            {watched.id == viewer_ ? before_neighbours : distance(watched.entity->bounds, eye_), &watched});
    }
    const double radius = stage.world().def().interest_radius;
    for (const std::uint32_t piece : stage.terrain_in(around(eye_, radius))) {
        const double gap = distance(stage.terrain()[piece].bounds, eye_);
        if (gap <= radius && !has_terrain(piece, stage)) wanted.push_back({gap, nullptr, piece});
    }
    std::ranges::stable_sort(wanted, {}, &Errand::distance);
    return wanted;
}

std::size_t View::announce(Watched& watched, Stage& stage, v1::Scenery& scenery) {
    const sim::Entity& entity = *watched.entity;
    if (watched.announced && watched.revision == entity.revision) return 0;

    std::size_t bytes = 0;
    if (Watched* parent = find(entity.parent)) bytes += announce(*parent, stage, scenery);
    const auto memory = remembered_.extract(watched.id);
    if (memory && memory.mapped().revision == entity.revision) {
        scenery.add_entered(wire_id(watched.id));
        bytes += id_bytes;
    } else {
        if (entity.motion && entity.motion->follow) {
            bytes += add_terrain(stage.piece_of(*entity.motion->follow->path), stage, scenery);
        }
        bytes += append(scenery.mutable_entities(), describe(entity));
    }
    if (!watched.announced) watched.announced_at = stage.world().tick();
    watched.announced = true;
    watched.streamed = is_streamed(entity);
    watched.revision = entity.revision;
    return bytes;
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
