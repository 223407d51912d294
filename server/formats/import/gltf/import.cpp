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
    if (!node.keys.contains("kind") && node.suffix == NameSuffix::rigid) return sim::EntityKind::crate;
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
            const std::optional<sim::EntityKind> kind = request.kind_for(node.name, node.source.place);
            if (kind && kind != sim::EntityKind::solid && !moves(node)) node.keys["kind"] = sim::name_of(*kind);
        }
    }

    ImportedLevel build() && {
        const std::map<std::size_t, std::vector<std::size_t>> bodies = group_nodes();
        meshes_ = read_meshes(asset_, mesh_uses_);
        for (const auto& [owner, members] : bodies) add_entity(owner, members);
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
        const std::optional<Shape> hull =
            node.suffix == NameSuffix::convex ? sim::convex_hull(mesh.vertices) : std::nullopt;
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
