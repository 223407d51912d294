#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "server/formats/import/godot/scene/properties.hpp"
#include "server/formats/import/level/level.hpp"

namespace helipad::formats::godot {

// In Godot, only the mask of what moves counts. In Helipad both masks count, so a body's mask also has to say whether
// the player collides with it.
class CollisionLayers {
public:
    // Call these for the whole scene first.
    void set_player(const GodotObject& body);
    void add_body(const GodotObject& body, bool is_dynamic);
    void add_tiles(PropertyValue collision_layer) { tiles_ |= bits_of(collision_layer); }
    // The ground that Helipad puts under a top-down level holds every body.
    void add_ground() { tiles_ = ~0U; }

    [[nodiscard]] bool stops_player(PropertyValue collision_layer) const {
        return (bits_of(collision_layer) & player_mask_) != 0;
    }
    [[nodiscard]] bool stops_bodies(PropertyValue collision_layer) const;
    [[nodiscard]] sim::CollisionFilter filter_of(const GodotObject& body, bool is_dynamic) const;
    // Whether it is right only if characters are not on layer 1.
    static bool separates_characters(sim::CollisionFilter filter);

private:
    static constexpr std::uint32_t spare_layer = character_layer >> 1U;  // for a body on none

    static std::uint32_t bits_of(PropertyValue layers);
    [[nodiscard]] sim::CollisionFilter dynamic_filter(std::uint32_t layers, std::uint32_t mask) const;

    std::uint32_t player_mask_ = ~0U;
    std::uint32_t fixed_ = 0, tiles_ = 0;
    std::set<std::pair<std::uint32_t, std::uint32_t>> dynamic_;  // the layers and mask of each
};

}  // namespace helipad::formats::godot
