#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/math/motion.hpp"
#include "core/math/shape.hpp"
#include "core/math/tile_layer.hpp"
#include "protocol/helipad.pb.h"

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
struct SceneEntity : Placement {
    std::uint32_t id = 0;
    std::shared_ptr<const v1::Description> description;  // name, kind, seats, data...
    Shape shape;                                         // a character's position is at its feet
};

// What to draw.
struct Scene {
    double tick = 0;
    std::vector<SceneEntity> entities;  // in order of id

    [[nodiscard]] const SceneEntity* find(std::uint32_t id) const;
};

// The paths and tiles received so far, by name.
struct Terrain {
    std::map<std::string, Plane> planes;
    std::map<std::string, std::shared_ptr<const Path>> paths;
    std::map<std::string, TileLayer> tile_layers;
};

// Converts a scene to the full snapshot that JSON clients receive. `before` is the previous snapshot's scene, and is
// used to detect teleports.
v1::Snapshot whole_snapshot(const Scene& scene, const Scene& before);

}  // namespace helipad::client
