#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/math/motion.hpp"
#include "core/math/shape.hpp"
#include "core/math/tile_layer.hpp"
#include "protocol/helipad.wire.h"

namespace helipad::client {

// The values match those in the protocol.
enum class Stance : std::uint8_t { none = 0, grounded = 1, airborne = 2, climbing = 3, seated = 4 };

// An entity's pose and movement state at one moment.
struct Placement {
    Pose pose;
    Vec3 velocity;
    Vec3 spin;  // known only for kinematic entities
    std::optional<double> progress;
    std::uint32_t carrier = 0;
    std::optional<std::uint32_t> seat;
    Stance stance = Stance::none;
    std::uint32_t teleports = 0;  // changes when it is teleported
};

// An entity to draw, in world space.
template <typename Description>
struct BasicSceneEntity : Placement {
    std::uint32_t id = 0;
    std::shared_ptr<const Description> description;  // name, kind, seats, data...
    Shape shape;                                     // a character's position is at its feet
};

// What to draw.
template <typename Description>
struct BasicScene {
    double tick = 0;  // at which the player's own body, and whatever moves by a rule, are shown
    std::vector<BasicSceneEntity<Description>> entities;  // in order of id
    double view_tick = 0;                                 // at which the other bodies are shown

    [[nodiscard]] const BasicSceneEntity<Description>* find(std::uint32_t id) const {
        const auto found = std::ranges::lower_bound(entities, id, {}, &BasicSceneEntity<Description>::id);
        return found != entities.end() && found->id == id ? &*found : nullptr;
    }
};

using CoreSceneEntity = BasicSceneEntity<wire::Description>;
using CoreScene = BasicScene<wire::Description>;

// The paths and tiles received so far, by name.
struct Terrain {
    std::map<std::string, Plane> planes;
    std::map<std::string, std::shared_ptr<const Path>> paths;
    std::map<std::string, TileLayer> tile_layers;
};

}  // namespace helipad::client
