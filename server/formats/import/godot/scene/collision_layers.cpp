#include "server/formats/import/godot/scene/collision_layers.hpp"

#include <algorithm>
#include <bit>

namespace helipad::formats::godot {

std::uint32_t CollisionLayers::bits_of(PropertyValue layers) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(layers.number(1)));
}

// A mask of nothing is waiting for a script to set it.
void CollisionLayers::set_player(const GodotObject& body) {
    if (const std::uint32_t mask = bits_of(body["collision_mask"]); mask != 0) player_mask_ = mask;
}

void CollisionLayers::add_body(const GodotObject& body, bool is_dynamic) {
    constexpr std::size_t most_kinds = 256;
    if (!is_dynamic)
        fixed_ |= bits_of(body["collision_layer"]);
    else if (dynamic_.size() < most_kinds)
        dynamic_.emplace(bits_of(body["collision_layer"]), bits_of(body["collision_mask"]));
}

bool CollisionLayers::stops_bodies(PropertyValue collision_layer) const {
    return std::ranges::any_of(dynamic_,
                               [&](const auto& body) { return (body.second & bits_of(collision_layer)) != 0; });
}

// Two dynamic bodies collide if either's mask has the other. So each sort of them gets an unused layer for itself.
sim::CollisionFilter CollisionLayers::dynamic_filter(std::uint32_t layers, std::uint32_t mask) const {
    std::uint32_t used = fixed_;
    for (const auto& other : dynamic_) used |= other.first;
    // Helipad's tiles are on layer 1.
    const bool meets_tiles = (mask & tiles_) != 0 || tiles_ == ~0U;
    sim::CollisionFilter filter{layers, mask | ~used | (meets_tiles ? 1U : 0U)};
    if (dynamic_.size() == 1 && (layers & mask) != 0) return filter;
    std::uint32_t unused = ~(used | character_layer | spare_layer | 1U);
    for (const auto& [their_layers, their_mask] : dynamic_) {
        const std::uint32_t theirs = std::bit_floor(unused);
        unused &= ~theirs;
        if (their_layers == layers && their_mask == mask) filter.layers |= theirs;
        const bool meets = (their_mask & layers) != 0 || (mask & their_layers) != 0;
        filter.mask = meets ? filter.mask | theirs : filter.mask & ~theirs;
    }
    return filter;
}

sim::CollisionFilter CollisionLayers::filter_of(const GodotObject& body, bool is_dynamic) const {
    const std::uint32_t layers = bits_of(body["collision_layer"]);
    sim::CollisionFilter filter =
        is_dynamic ? dynamic_filter(layers, bits_of(body["collision_mask"])) : sim::CollisionFilter{layers};
    filter.layers &= ~character_layer;
    if (filter.layers == 0) filter.layers = spare_layer;
    filter.mask =
        stops_player(body["collision_layer"]) ? filter.mask | character_layer : filter.mask & ~character_layer;
    return filter;
}

bool CollisionLayers::separates_characters(sim::CollisionFilter filter) {
    return ((filter.mask & 1U) != 0) != ((filter.mask & character_layer) != 0);
}

}  // namespace helipad::formats::godot
