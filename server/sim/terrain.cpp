#include "server/sim/terrain.hpp"

namespace helipad::sim {

const Terrain::Patch::Blocks& Terrain::Patch::blocks() {
    used = true;
    if (made) return *made;
    made = std::make_unique<Blocks>();
    made->all = blocks_of(*layer, chunk);
    for (const TileBlock& block : made->all) made->index.add(block);
    made->index.build();
    made->any_solid = std::ranges::any_of(made->all, &TileBlock::solid);
    return *made;
}

BodyId Terrain::update(const TileLayer& layer, Cell chunk) {
    const auto entry = patches_.try_emplace({layer.name, chunk}).first;
    const BodyId body = entry->second.body;
    if (const std::optional<Bounds> bounds = bounds_of_blocks(layer, chunk)) {
        entry->second = {&layer, chunk, *bounds};
    } else {
        patches_.erase(entry);
    }
    stale_ = true;
    return body;
}

std::vector<BodyId> Terrain::remove(const TileLayer& layer) {
    std::vector<BodyId> bodies;
    for (const auto& [key, patch] : patches_)
        if (patch.layer == &layer) bodies.push_back(patch.body);
    std::erase_if(patches_, [&](const auto& entry) { return entry.second.layer == &layer; });
    stale_ = true;
    return bodies;
}

void Terrain::weed() {
    for (auto& [key, patch] : patches_)
        if (!std::exchange(patch.used, false)) patch.made.reset();
}

std::span<Terrain::Patch* const> Terrain::all() {
    if (!std::exchange(stale_, false)) return listed_;
    listed_.clear();
    std::vector<Bounds> boxes;
    for (auto& [key, patch] : patches_) {
        listed_.push_back(&patch);
        boxes.push_back(patch.bounds);
    }
    index_.rebuild(boxes);
    return listed_;
}

std::span<Terrain::Patch* const> Terrain::near(const Bounds& region) {
    const std::span<Patch* const> listed = all();
    if (listed.empty()) return {};
    hits_.clear();
    index_.find(region, hits_);
    std::ranges::sort(hits_);
    near_.clear();
    for (const std::uint32_t hit : hits_) near_.push_back(listed[hit]);
    return near_;
}

void Terrain::find(const Bounds& region, std::vector<Obstacle>& found) {
    for (Patch* patch : near(region)) patch->blocks().index.find(region, found);
}

}  // namespace helipad::sim
