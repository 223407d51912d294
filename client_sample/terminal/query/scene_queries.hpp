#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client_sample/library/scene.hpp"
#include "client_sample/terminal/query/colliders.hpp"

// Queries on a scene, for the map, the instruments and the autopilot. Results point into the scene.
namespace helipad::terminal {

struct Surface {
    double height = 0;
    const client::SceneEntity* entity = nullptr;  // null for tiles
};

// The highest thing to stand on under any of the points, apart from the entity `ignored` and its parts.
std::optional<Surface> surface_below(const client::Scene& scene, const client::Terrain& terrain,
                                     const std::vector<Vec3>& points, std::uint32_t ignored);

// The topmost parent of an entity, or the entity itself if it has none.
const client::SceneEntity& root_of(const client::Scene& scene, const client::SceneEntity& entity);
bool is_vehicle(const client::SceneEntity& entity);
bool is_water(const client::SceneEntity& entity);
// Safe to print, and short.
std::string display_name(const client::SceneEntity& entity);
// The nearest vehicle with a free seat, or null.
const client::SceneEntity* nearest_free_vehicle(const client::Scene& scene, Vec3 position);

// The local player, its vehicle, and the surface below it.
struct PlayerContext {
    const client::Scene& scene;
    const client::Terrain& terrain;
    const client::SceneEntity& self;
    const client::SceneEntity& body;  // the vehicle that it sits in, or else itself
    std::optional<Surface> below;
    double altitude = 0;     // of the body's underside
    bool side_view = false;  // in a side-scroller

    [[nodiscard]] bool seated() const { return &body != &self; }
    [[nodiscard]] bool piloting() const { return seated() && self.seat == 0U; }
    // The pilot of anything but a built-in helicopter.
    [[nodiscard]] bool driving() const { return piloting() && body.description->kind() != "helicopter"; }
    [[nodiscard]] bool over_water() const { return below && below->entity != nullptr && is_water(*below->entity); }
    // Infinite with nothing below.
    [[nodiscard]] double clearance() const;
};

// What the player holds, could grab, and could interact with. Each may be null.
struct ItemsInReach {
    const client::SceneEntity* held = nullptr;
    const client::SceneEntity* to_grab = nullptr;
    // A guess, as a description does not say whether its script has an onInteract.
    const client::SceneEntity* to_interact_with = nullptr;
};

ItemsInReach items_in_reach(const PlayerContext& context, double reach);

// Nothing until the player is in the scene.
std::optional<PlayerContext> player_context(const client::Scene& scene, const client::Terrain& terrain,
                                            std::uint32_t player);

// The yaw that faces along a direction.
inline double yaw_towards(Vec3 direction) {
    return std::atan2(-direction.x, -direction.z);
}

}  // namespace helipad::terminal
