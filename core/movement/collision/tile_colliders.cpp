#include "core/movement/collision/tile_colliders.hpp"

namespace helipad::sim {
namespace {

Chunk cells_of(const TileLayer& layer, Cell chunk) {
    const auto found = layer.chunks.find(chunk);
    return found != layer.chunks.end() ? found->second : Chunk{};
}

// Each polygon of each cell may be a block, and each corner of each kind of tile is part of a prism.
std::uint64_t most_bytes_for(const TileLayer& layer, Chunk cells) {
    constexpr std::uint64_t block_bytes = 2 * sizeof(TileBlock);
    constexpr std::uint64_t corner_bytes = 1024;
    std::ranges::sort(cells);
    std::uint64_t bytes = 0;
    TileIndex last = 0;
    for (const TileIndex index : cells) {
        if (index == 0 || index > layer.tiles.size()) continue;
        const std::vector<TilePolygon>& polygons = layer.tiles[index - 1U].polygons;
        bytes += block_bytes * (1 + polygons.size());
        if (std::exchange(last, index) == index) continue;
        for (const TilePolygon& polygon : polygons) bytes += corner_bytes * polygon.corners.size();
    }
    return bytes;
}

std::unique_ptr<TileColliders::ChunkCollider::Blocks> make_blocks(const TileLayer& layer, Cell chunk,
                                                                  const Chunk& cells) {
    auto made = std::make_unique<TileColliders::ChunkCollider::Blocks>();
    made->all = blocks_of(layer, chunk, cells);
    for (const TileBlock& block : made->all) made->index.add(block);
    made->index.build();
    made->any_solid = std::ranges::any_of(made->all, &TileBlock::solid);
    return made;
}

}  // namespace

const TileColliders::ChunkCollider::Blocks& TileColliders::ChunkCollider::blocks() {
    used = true;
    if (cached_blocks) return *cached_blocks;
    const Chunk cells = cells_of(*layer, chunk);
    const std::uint64_t bytes = most_bytes_for(*layer, cells);
    const bool fits = bytes <= budget->limit - budget->used;
    cached_blocks = fits ? make_blocks(*layer, chunk, cells) : std::make_unique<Blocks>();
    if (fits) budget->used += cached_blocks->bytes = bytes;
    return *cached_blocks;
}

void TileColliders::begin_edit(const TileLayer& layer, Cell chunk) {
    for (auto& chunks : edited_) {
        const auto [entry, first] = chunks.try_emplace({layer.name, chunk});
        if (first) entry->second.cells = cells_of(layer, chunk);
        entry->second.blocks.reset();
    }
}

void TileColliders::end_edits() {
    edited_.at(static_cast<std::size_t>(AsOf::last_tick)).clear();
}

BodyId TileColliders::update(const TileLayer& layer, Cell chunk) {
    const auto entry = colliders_.try_emplace({layer.name, chunk}).first;
    const BodyId body = entry->second.body;
    if (const std::optional<Bounds> bounds = bounds_of_blocks(layer, chunk)) {
        entry->second = {.layer = &layer, .chunk = chunk, .bounds = *bounds, .budget = budget_.get()};
    } else {
        colliders_.erase(entry);
    }
    stale_ = true;
    return body;
}

std::vector<BodyId> TileColliders::remove(const TileLayer& layer) {
    std::vector<BodyId> bodies;
    for (const auto& [key, collider] : colliders_)
        if (collider.layer == &layer) bodies.push_back(collider.body);
    std::erase_if(colliders_, [&](const auto& entry) { return entry.second.layer == &layer; });
    stale_ = true;
    return bodies;
}

void TileColliders::evict_unused() {
    budget_->used = 0;
    for (auto& [key, collider] : colliders_) {
        if (!std::exchange(collider.used, false)) collider.cached_blocks.reset();
        if (collider.cached_blocks) budget_->used += collider.cached_blocks->bytes;
    }
}

std::span<TileColliders::ChunkCollider* const> TileColliders::all() {
    if (!std::exchange(stale_, false)) return listed_;
    listed_.clear();
    std::vector<Bounds> boxes;
    for (auto& [key, collider] : colliders_) {
        listed_.push_back(&collider);
        boxes.push_back(collider.bounds);
    }
    index_.rebuild(boxes);
    return listed_;
}

std::span<TileColliders::ChunkCollider* const> TileColliders::near(const Bounds& region) {
    const std::span<ChunkCollider* const> listed = all();
    if (listed.empty()) return {};
    hits_.clear();
    index_.find(region, hits_);
    std::ranges::sort(hits_);
    near_.clear();
    for (const std::uint32_t hit : hits_) near_.push_back(listed[hit]);
    return near_;
}

void TileColliders::find(const Bounds& region, std::vector<Obstacle>& found) {
    for (ChunkCollider* collider : near(region)) collider->blocks().index.find(region, found);
}

void TileColliders::find_as_of(AsOf as_of, const Bounds& region, std::vector<Obstacle>& found) {
    auto& chunks = edited_.at(static_cast<std::size_t>(as_of));
    for (ChunkCollider* collider : near(region)) {
        const auto entry = chunks.find({collider->layer->name, collider->chunk});
        if (entry == chunks.end()) {
            collider->blocks().index.find(region, found);
            continue;
        }
        auto& [cells, blocks] = entry->second;
        if (!blocks) {
            Chunk kept = cells_of(*collider->layer, collider->chunk);
            std::ranges::transform(kept, cells, kept.begin(),
                                   [](TileIndex now, TileIndex then) { return now == 0 ? now : then; });
            blocks = make_blocks(*collider->layer, collider->chunk, kept);
        }
        blocks->index.find(region, found);
    }
}

}  // namespace helipad::sim
