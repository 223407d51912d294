#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client_sample/library/scene.hpp"
#include "client_sample/terminal/solid.hpp"

// Questions about a scene, for the map, the instruments and the autopilot. Answers point into the scene.
namespace helipad::terminal {

struct Surface {
    double height = 0;
    const client::SceneEntity* entity = nullptr;  // null for tiles
};

// The highest thing to stand on under any of the points, apart from the entity `ignored` and its parts.
std::optional<Surface> surface_below(const client::Scene& scene, const client::Terrain& terrain,
                                     const std::vector<Vec3>& points, std::uint32_t ignored);

// The entity itself, or the one that it is a part of.
const client::SceneEntity& whole_of(const client::Scene& scene, const client::SceneEntity& entity);
bool is_vehicle(const client::SceneEntity& entity);
bool is_water(const client::SceneEntity& entity);
// Safe to print, and short.
std::string name_of(const client::SceneEntity& entity);
// The nearest vehicle with a free seat, or null.
const client::SceneEntity* nearest_free_vehicle(const client::Scene& scene, Vec3 position);

// Where a player is.
struct Situation {
    const client::Scene& scene;
    const client::Terrain& terrain;
    const client::SceneEntity& self;
    const client::SceneEntity& body;  // the vehicle that it sits in, or else itself
    std::optional<Surface> below;
    double altitude = 0;   // of the body's underside
    bool side_on = false;  // in a side-scroller

    [[nodiscard]] bool seated() const { return &body != &self; }
    [[nodiscard]] bool piloting() const { return seated() && self.seat == 0U; }
    // The pilot of anything but a built-in helicopter.
    [[nodiscard]] bool driving() const { return piloting() && body.description->kind() != "helicopter"; }
    [[nodiscard]] bool over_water() const { return below && below->entity != nullptr && is_water(*below->entity); }
    // Infinite with nothing below.
    [[nodiscard]] double clearance() const;
};

// What a player's hands have to do with. Each may be null.
struct Handy {
    const client::SceneEntity* held = nullptr;
    const client::SceneEntity* to_grab = nullptr;
    // A guess, as a description does not say whether its script has an onInteract.
    const client::SceneEntity* to_interact_with = nullptr;
};

Handy handy_things(const Situation& situation, double reach);

// Nothing until the player is in the scene.
std::optional<Situation> situation_of(const client::Scene& scene, const client::Terrain& terrain, std::uint32_t player);

// The yaw that faces along a direction.
inline double yaw_towards(Vec3 direction) {
    return std::atan2(-direction.x, -direction.z);
}

}  // namespace helipad::terminal
