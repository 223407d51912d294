#include "server/formats/import/gltf/physics.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

double number_of(const json& value, double fallback) {
    return value.is_number() ? std::clamp(value.get<double>(), -1e9, 1e9) : fallback;
}

Vec3 vector_of(const json& holder, std::string_view key, Vec3 fallback = {}) {
    const std::span<const json> parts = list_of(holder, key);
    return parts.size() == 3 ? Vec3{number_of(parts[0], 0), number_of(parts[1], 0), number_of(parts[2], 0)} : fallback;
}

// Godot writes these as 0.0, 1.0 and so on.
std::optional<std::size_t> index_of(const json& value) {
    const double number = number_of(value, -1);
    return number >= 0 ? std::optional(static_cast<std::size_t>(number)) : std::nullopt;
}

PhysicsShape read_shape(const GltfAsset& asset, const json& element) {
    const std::string type = text_of(element, "type");
    // Early versions have the sizes beside the type.
    const json& sizes = member(element, type).is_object() ? member(element, type) : element;
    PhysicsShape result{{.size = vector_of(sizes, "size", {1, 1, 1}),
                         .radius = number_of(member(sizes, "radius"), number_of(member(sizes, "radiusBottom"), 0.5)),
                         .height = number_of(member(sizes, "height"), 2)}};
    if (type == "convex" || type == "hull" || type == "trimesh") {
        result.shape.type = type == "trimesh" ? ShapeType::mesh : ShapeType::convex;
        const auto mesh = index_of(member(sizes, "mesh"));
        result.mesh = asset.checked_index("meshes", mesh ? json(*mesh) : json());
    } else if (type == "sphere" || type == "capsule" || type == "cylinder") {
        result.shape.type = type == "sphere"    ? ShapeType::sphere
                            : type == "capsule" ? ShapeType::capsule
                                                : ShapeType::cylinder;
    } else if (type != "box") {
        result.unknown_type = type.empty() ? "?" : type.substr(0, 64);
    }
    return result;
}

const json* find_shape(const GltfAsset& asset, const json& index, std::string_view extension, std::string_view list) {
    const std::optional<std::size_t> number = index_of(index);
    if (!number) return nullptr;
    const std::span<const json> shapes = list_of(member(member(asset.root(), "extensions"), extension), list);
    if (*number >= shapes.size()) asset.fail_invalid(fmt::format("{} has no {}[{}]", extension, list, *number));
    return &shapes[*number];
}

NodePhysics::Body body_named(const std::string& type) {
    using enum NodePhysics::Body;
    if (type == "dynamic" || type == "rigid" || type == "vehicle") return dynamic;
    if (type == "kinematic" || type == "character") return kinematic;
    return type == "static" ? fixed : type == "trigger" ? trigger : none;
}

}  // namespace

NodePhysics physics_of(const GltfAsset& asset, const json& node) {
    const json& extensions = member(node, "extensions");
    const json& body = member(extensions, "OMI_physics_body");
    const json& motion = member(body, "motion").is_object() ? member(body, "motion") : body;
    NodePhysics physics{body_named(text_of(motion, "type")), number_of(member(motion, "mass"), 1),
                        vector_of(motion, "linearVelocity"), vector_of(motion, "angularVelocity")};
    const auto shape_of = [&](std::string_view key) -> std::optional<PhysicsShape> {
        const json* shape = find_shape(asset, member(member(body, key), "shape"), "OMI_physics_shape", "shapes");
        return shape != nullptr ? std::optional(read_shape(asset, *shape)) : std::nullopt;
    };
    physics.collider = shape_of("collider");
    physics.trigger = shape_of("trigger");
    if (body.contains("trigger") && !physics.trigger && physics.body == NodePhysics::Body::none)
        physics.body = NodePhysics::Body::trigger;

    if (const json& old = member(extensions, "OMI_collider"); old.is_object()) {
        const json* listed = find_shape(asset, member(old, "collider"), "OMI_collider", "colliders");
        const json& shape = listed != nullptr ? *listed : old;
        (member(shape, "isTrigger") == true ? physics.trigger : physics.collider) = read_shape(asset, shape);
    }
    return physics;
}

}  // namespace helipad::formats::gltf
