#include "server/formats/import/godot/scene/collision_layers.hpp"

#include <algorithm>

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

sim::CollisionFilter CollisionLayers::filter_of(const GodotObject& body, bool is_dynamic) const {
    constexpr std::uint32_t spare_layer = character_layer >> 1U;  // for a body on none
    const std::uint32_t own = bits_of(body["collision_layer"]);
    const std::uint32_t layers = own & ~character_layer;
    std::uint32_t mask = ~0U;
    if (is_dynamic) {
        mask = bits_of(body["collision_mask"]);
        const bool meets_tiles = (mask & tiles_) != 0 || tiles_ == ~0U;
        std::uint32_t used = fixed_;
        for (const auto& [their_layers, their_mask] : dynamic_) {
            used |= their_layers;
            if ((their_mask & own) != 0) mask |= their_layers & ~fixed_;
        }
        // Helipad's tiles are on layer 1.
        mask |= ~used | (meets_tiles ? 1U : 0U);
    }
    return {layers != 0 ? layers : spare_layer,
            stops_player(body["collision_layer"]) ? mask | character_layer : mask & ~character_layer};
}

bool CollisionLayers::separates_characters(sim::CollisionFilter filter) {
    return ((filter.mask & 1U) != 0) != ((filter.mask & character_layer) != 0);
}

}  // namespace helipad::formats::godot
