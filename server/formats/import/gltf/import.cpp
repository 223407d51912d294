#include "server/formats/import/gltf/import.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/import/gltf/asset.hpp"
#include "server/formats/import/gltf/limits.hpp"
#include "server/formats/import/gltf/meshes.hpp"
#include "server/formats/import/gltf/nodes.hpp"
#include "server/formats/import/gltf/physics.hpp"
#include "server/formats/import/level/editor_file.hpp"
#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/level/keywords.hpp"
#include "server/sim/physics/convex_hull.hpp"

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

bool is_spawn_point(const GltfNode& node) {
    if (node.keys.contains("kind")) return is_spawn_point_name(text_of(node.keys, "kind"));
    return !node.element->contains("mesh") && !node.element->contains("children") && is_spawn_point_name(node.name);
}

// Empty unless the node's keys or suffix give a kind.
std::optional<sim::EntityKind> kind_of(const GltfNode& node) {
    if (!node.keys.contains("kind") && (node.suffix == NameSuffix::rigid || node.suffix == NameSuffix::vehicle))
        return sim::EntityKind::crate;
    return sim::kind_named(normalized_word(text_of(node.keys, "kind")));
}

bool moves(const GltfNode& node) {
    if (const std::optional<sim::EntityKind> kind = kind_of(node)) return kind != sim::EntityKind::solid;
    return member(node.keys, "follow").is_object() || member(node.keys, "velocity").is_array() ||
           member(node.keys, "spin").is_array();
}

// Empty if the node is not skipped.
std::string_view skip_reason(const GltfNode& node) {
    if (node.suffix == NameSuffix::ignored) return "the end of its name leaves it out, with its children";
    if (!node.element->contains("mesh")) return {};
    if (node.element->contains("skin"))
        return "a skinned mesh has no fixed shape; give it a plain mesh to collide with";
    if (member(*node.element, "extensions").contains("EXT_mesh_gpu_instancing"))
        return "GPU instances cannot be read; export without them, so that each copy is a node";
    return {};
}

// Unity's objects face +Z, and its exporters leave it so.
bool faces_backwards(const GltfAsset& asset) {
    const std::string generator = normalized_word(text_of(member(asset.root(), "asset"), "generator"));
    return generator.find("unity") != std::string::npos || generator.find("gltfast") != std::string::npos;
}

class LevelBuilder {
public:
    LevelBuilder(GltfAsset& asset, const ImportRequest& request)
        : asset_(asset),
          nodes_(scene_nodes(asset, Affine::of(request.pose, request.scale))),
          forward_rotation_(faces_backwards(asset) ? Quat{0, 1, 0, 0} : Quat{}) {
        for (GltfNode& node : nodes_) {
            const std::optional<sim::EntityKind> kind = request.kind_for(node.name, node.source);
            const NodePhysics& physics = physics_.emplace_back(physics_of(asset, *node.element));
            has_physics_ = has_physics_ || physics.collider;
            if (kind && kind != sim::EntityKind::solid && !moves(node)) node.keys["kind"] = sim::name_of(*kind);
        }
    }

    ImportedLevel build() && {
        const std::map<std::size_t, std::vector<std::size_t>> bodies = group_nodes();
        for (const NodePhysics& physics : physics_)
            for (const auto* shape : {&physics.collider, &physics.trigger})
                if (*shape && needs_mesh(**shape)) mesh_uses_.push_back((*shape)->mesh);
        meshes_ = read_meshes(asset_, mesh_uses_);
        for (const auto& [owner, members] : bodies) add_entity(owner, members);
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            if (physics_[index].collider) add_physics_shape(index, *physics_[index].collider, false);
            if (physics_[index].trigger) add_physics_shape(index, *physics_[index].trigger, true);
        }
        report_unused_content();
        level_.settings = dump_editor_json(extras_of(default_scene(asset_)));
        return std::move(level_);
    }

private:
    // For each node that becomes an entity, the nodes whose meshes make it. A moving node takes its descendants with
    // it: as parts if it has a mesh, and otherwise as its own shape.
    std::map<std::size_t, std::vector<std::size_t>> group_nodes() {
        std::map<std::size_t, std::vector<std::size_t>> bodies;
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            const GltfNode& node = nodes_[index];
            const std::optional<std::size_t> above = node.parent ? moving_ancestors_[*node.parent] : std::nullopt;
            moving_ancestors_.push_back(moves(node) ? index : above);
            if (const std::string_view why = skip_reason(node); !why.empty()) {
                skip(node.source, std::string(why), node.suffix != NameSuffix::ignored);
            } else if (is_spawn_point(node)) {
                add_spawn_point(node);
            } else if (is_only_drawn(index)) {
                if (node.element->contains("mesh")) skip(node.source, "the file has colliders of its own", false);
            } else if (node.element->contains("mesh")) {
                const bool joins =
                    moving_ancestors_[index] && !nodes_[*moving_ancestors_[index]].element->contains("mesh");
                bodies[joins ? *moving_ancestors_[index] : index].push_back(index);
                mesh_uses_.push_back(mesh_index(node));
            } else if (moves(node)) {
                bodies[index];
            } else {
                skip_shapeless(node);
            }
        }
        return bodies;
    }

    [[nodiscard]] bool has_physics(std::size_t index) const {
        return physics_[index].body != NodePhysics::Body::none || physics_[index].collider || physics_[index].trigger;
    }

    // Where the file has colliders of its own, a mesh collides only if it asks to.
    [[nodiscard]] bool is_only_drawn(std::size_t index) const {
        if (has_physics(index)) return true;
        const std::optional<std::size_t> moving = moving_ancestors_[index];
        return has_physics_ && nodes_[index].element->contains("mesh") && nodes_[index].suffix == NameSuffix::none &&
               (!moving || has_physics(*moving));
    }

    static bool needs_mesh(const PhysicsShape& shape) {
        return shape.shape.type == ShapeType::convex || shape.shape.type == ShapeType::mesh;
    }

    // The node itself, unless it is under a body of the right type.
    [[nodiscard]] std::size_t body_of(std::size_t index, bool is_trigger) const {
        for (std::optional<std::size_t> above = index; above; above = nodes_[*above].parent) {
            const NodePhysics::Body body = physics_[*above].body;
            if (body != NodePhysics::Body::none)
                return (body == NodePhysics::Body::trigger) == is_trigger ? *above : index;
        }
        return index;
    }

    Shape placed_shape(const GltfNode& node, const PhysicsShape& source, const Pose& frame) {
        const auto& [x, y, z] = node.world.axes;
        Shape shape = source.shape;
        shape.size = {shape.size.x * length(x), shape.size.y * length(y), shape.size.z * length(z)};
        shape.radius *= length(x);
        shape.height *= length(y);
        if (!needs_mesh(source)) return shape;
        Mesh mesh;
        append_transformed(mesh, meshes_[source.mesh].mesh, Affine::of(inverse(frame)) * node.world);
        std::optional<Mesh> result = welded(mesh);
        if (!result) fail_not_finite(node);
        const auto hull = shape.type == ShapeType::convex ? sim::convex_hull(result->vertices) : std::nullopt;
        return hull ? *hull : mesh_shape(std::move(*result));
    }

    // A body's first shape is its entity, and the others are parts.
    void add_physics_shape(std::size_t index, const PhysicsShape& shape, bool is_trigger) {
        const GltfNode& node = nodes_[index];
        if (!shape.unknown_type.empty())
            return level_.skipped.push_back(
                {node.source, fmt::format("its shape's type is \"{}\"", shape.unknown_type), true, !is_trigger});
        const Pose frame{node.world.origin, node.world.rotation()};
        sim::EntityDef def{.name = node.name, .shape = placed_shape(node, shape, frame), .pose = frame};
        const std::size_t body = body_of(index, is_trigger);
        const auto [first, is_first] = physics_entities_.try_emplace({body, is_trigger}, level_.entities.size());
        if (!is_first) {
            def.pose = inverse(level_.entities[first->second].def.pose) * frame;
            return level_.entities.push_back({node.source, std::move(def), first->second});
        }
        const NodePhysics& physics = physics_[body];
        def.name = nodes_[body].name;
        if (is_trigger) {
            def.kind = sim::EntityKind::trigger;
        } else if (physics.body == NodePhysics::Body::dynamic) {
            def.kind = sim::EntityKind::crate;
            def.mass = physics.mass;
            def.velocity = physics.velocity;
            def.spin = physics.spin;
        } else if (physics.body == NodePhysics::Body::kinematic) {
            def.kind = sim::EntityKind::platform;
        }
        level_.entities.push_back({nodes_[body].source, std::move(def), std::nullopt, entity_keys(nodes_[body])});
    }

    [[nodiscard]] std::size_t mesh_index(const GltfNode& node) const {
        return asset_.checked_index("meshes", member(*node.element, "mesh"));
    }

    void add_spawn_point(const GltfNode& node) {
        const json& yaw = member(node.keys, "yaw");
        if (!std::isfinite(length(node.world.origin))) fail_not_finite(node);
        level_.spawn_points.push_back(
            {node.source,
             {node.world.origin,
              yaw.is_number() ? yaw.get<double>() : yaw_of(node.world.rotation() * forward_rotation_)}});
    }

    void add_entity(std::size_t index, const std::vector<std::size_t>& members) {
        const GltfNode& node = nodes_[index];
        LevelEntity entity{.source = node.source};
        sim::EntityDef& def = entity.def;
        const Pose frame{node.world.origin, node.world.rotation() * forward_rotation_};
        Mesh mesh = mesh_of(node, members, frame, def.color);
        if (mesh.triangles.empty()) return skip(node.source, "it has no triangles to collide with", moves(node));
        def.name = node.name;
        def.kind = kind_of(node).value_or(sim::EntityKind::solid);
        if (def.kind == sim::EntityKind::helicopter) def.mass = 1;
        def.pose = {frame * recentre(mesh), frame.rotation};
        const std::optional<Shape> hull = node.suffix == NameSuffix::convex || node.suffix == NameSuffix::convex_only
                                              ? sim::convex_hull(mesh.vertices)
                                              : std::nullopt;
        def.shape = mesh_shape(std::move(mesh));
        if (hull) def.shape = *hull;

        const auto whole = moving_ancestors_[index] ? entity_of_.find(*moving_ancestors_[index]) : entity_of_.end();
        if (whole != entity_of_.end()) {
            const sim::EntityDef& parent = level_.entities[whole->second].def;
            entity.parent = whole->second;
            def.pose = inverse(parent.pose) * def.pose;
            if (parent.kind == sim::EntityKind::mob && !kind_of(node)) def.kind = sim::EntityKind::mob;
        }
        entity.keys = entity_keys(node);
        entity_of_[index] = level_.entities.size();
        level_.entities.push_back(std::move(entity));
    }

    // Blender before 3.0 has no booleans among its custom properties.
    static EditorKeys entity_keys(const GltfNode& node) {
        json keys = node.keys;
        for (const char* key : {"carries", "climbable", "one_way", "rideable", "grabbable", "always_visible"})
            if (member(keys, key) == 0 || member(keys, key) == 1) keys[key] = keys[key] == 1;
        return dump_editor_json(keys);
    }

    Mesh mesh_of(const GltfNode& owner, const std::vector<std::size_t>& members, const Pose& frame,
                 std::optional<std::uint32_t>& color) {
        Mesh mesh;
        for (const std::size_t index : members) {
            const DecodedMesh& model = meshes_[mesh_index(nodes_[index])];
            append_transformed(mesh, model.mesh, Affine::of(inverse(frame)) * nodes_[index].world);
            if (!color) color = model.color;
            if (model.has_lines && !model.mesh.triangles.empty())
                skip(nodes_[index].source, "its lines and points do not collide", false);
        }
        std::optional<Mesh> result = welded(mesh);
        if (!result) fail_not_finite(owner);
        return std::move(*result);
    }

    [[noreturn]] void fail_not_finite(const GltfNode& node) const {
        asset_.fail_invalid(fmt::format("\"{}\" has a position that is not finite", node.source.place));
    }

    void skip_shapeless(const GltfNode& node) {
        if (node.element->contains("camera")) {
            skip(node.source, "a camera is for clients", false);
        } else if (member(*node.element, "extensions").contains("KHR_lights_punctual")) {
            skip(node.source, "a light is for clients", false);
        } else if (list_of(*node.element, "children").empty()) {
            skip(node.source, "it is empty; name it \"spawn\" to make it a spawn point", node.keys.contains("kind"));
        } else if (!node.keys.empty()) {
            skip(node.source, "its extras do not reach the nodes under it; set them on those", false);
        }
    }

    void report_unused_content() {
        const auto skip_all = [&](std::string_view list, const char* why) {
            const std::span<const json> items = list_of(asset_.root(), list);
            for (std::size_t i = 0; i < items.size(); ++i) {
                if (&items[i] == &default_scene(asset_)) continue;
                const std::string name = text_of(items[i], "name");
                skip({asset_.file(), 0, name.empty() ? fmt::format("{}[{}]", list, i) : name}, why, false);
            }
        };
        skip_all("animations", "an animation is not played; to move a node, make it a platform that follows a path");
        skip_all("scenes", "only the file's default scene is read");
    }

    void skip(const SourceLocation& source, std::string why, bool warning) {
        level_.skipped.push_back({source, std::move(why), warning});
    }

    GltfAsset& asset_;
    std::vector<GltfNode> nodes_;
    Quat forward_rotation_;
    std::vector<std::optional<std::size_t>>
        moving_ancestors_;  // for each node, the nearest that moves: itself or one above
    std::vector<std::size_t> mesh_uses_;
    std::map<std::size_t, DecodedMesh> meshes_;
    std::map<std::size_t, std::size_t> entity_of_;
    std::vector<NodePhysics> physics_;
    bool has_physics_ = false;
    std::map<std::pair<std::size_t, bool>, std::size_t> physics_entities_;  // by body, and whether it is a trigger
    ImportedLevel level_;
};

}  // namespace
}  // namespace helipad::formats::gltf

namespace helipad::formats {

ImportedLevel import_gltf(const ImportRequest& request, FileSource& files) {
    return parse_gltf(read_editor_file(files, request.file, gltf::max_asset_bytes), request, files);
}

ImportedLevel parse_gltf(std::string bytes, const ImportRequest& request, FileSource& files) {
    gltf::GltfAsset asset(std::move(bytes), request.file, files);
    return gltf::LevelBuilder(asset, request).build();
}

}  // namespace helipad::formats
