#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "core/math/shape.hpp"
#include "server/formats/import/gltf/asset.hpp"

// The extensions OMI_physics_body, OMI_physics_shape and OMI_collider.
namespace helipad::formats::gltf {

struct PhysicsShape {
    Shape shape;           // without the points of a convex shape or a mesh
    std::size_t mesh = 0;  // which has those
    std::string unknown_type;
};

struct NodePhysics {
    enum class Body : std::uint8_t { none, fixed, kinematic, dynamic, trigger };

    Body body = Body::none;
    double mass = 1;
    Vec3 velocity, spin;
    std::optional<PhysicsShape> collider, trigger;
};

// Throws InputError.
NodePhysics physics_of(const GltfAsset& asset, const nlohmann::json& node);

}  // namespace helipad::formats::gltf
