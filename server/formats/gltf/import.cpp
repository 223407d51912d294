#include "server/formats/gltf/import.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/gltf/asset.hpp"
#include "server/formats/gltf/limits.hpp"
#include "server/formats/gltf/meshes.hpp"
#include "server/formats/gltf/nodes.hpp"
#include "server/formats/level/bytes.hpp"
#include "server/formats/level/json_text.hpp"
#include "server/formats/level/words.hpp"
#include "server/sim/hull.hpp"

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

bool is_spawn_point(const Node& node) {
    if (node.keys.contains("kind")) return marks_spawn_point(text_of(node.keys, "kind"));
    return !node.element->contains("mesh") && !node.element->contains("children") && marks_spawn_point(node.name);
}

// Nothing unless it says.
std::optional<sim::Kind> kind_of(const Node& node) {
    if (!node.keys.contains("kind") && node.suffix == Suffix::rigid) return sim::Kind::crate;
    return sim::kind_named(bare_word(text_of(node.keys, "kind")));
}

bool moves(const Node& node) {
    if (const std::optional<sim::Kind> kind = kind_of(node)) return kind != sim::Kind::solid;
    return member(node.keys, "follow").is_object() || member(node.keys, "velocity").is_array() ||
           member(node.keys, "spin").is_array();
}

// Empty if its mesh counts.
std::string_view why_left_out(const Node& node) {
    if (node.suffix == Suffix::ignored) return "the end of its name leaves it out, with its children";
    if (!node.element->contains("mesh")) return {};
    if (node.element->contains("skin"))
        return "a skinned mesh has no fixed shape; give it a plain mesh to collide with";
    if (member(*node.element, "extensions").contains("EXT_mesh_gpu_instancing"))
        return "GPU instances cannot be read; export without them, so that each copy is a node";
    return {};
}

// Unity's objects face +Z, and its exporters leave it so.
bool faces_backwards(const Asset& asset) {
    const std::string generator = bare_word(text_of(member(asset.root(), "asset"), "generator"));
    return generator.find("unity") != std::string::npos || generator.find("gltfast") != std::string::npos;
}

class LevelBuilder {
public:
    LevelBuilder(Asset& asset, const LevelRequest& request)
        : asset_(asset),
          nodes_(scene_nodes(asset, Affine::of(request.pose, request.scale))),
          front_(faces_backwards(asset) ? Quat{0, 1, 0, 0} : Quat{}) {
        for (Node& node : nodes_) {
            const std::optional<sim::Kind> kind = request.kind_for(node.name, node.source.place);
            if (kind && kind != sim::Kind::solid && !moves(node)) node.keys["kind"] = sim::name_of(*kind);
        }
    }

    Level build() && {
        const std::map<std::size_t, std::vector<std::size_t>> bodies = sort_nodes();
        models_ = read_models(asset_, uses_);
        for (const auto& [owner, members] : bodies) add_entity(owner, members);
        skip_the_rest();
        level_.settings = editor_json_text(keys_in(chosen_scene(asset_)));
        return std::move(level_);
    }

private:
    // For each node that becomes an entity, the nodes whose meshes make it. What moves takes those under it along:
    // a mesh as its parts, and an empty as its own shape.
    std::map<std::size_t, std::vector<std::size_t>> sort_nodes() {
        std::map<std::size_t, std::vector<std::size_t>> bodies;
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            const Node& node = nodes_[index];
            const std::optional<std::size_t> above = node.parent ? movers_[*node.parent] : std::nullopt;
            movers_.push_back(moves(node) ? index : above);
            if (const std::string_view why = why_left_out(node); !why.empty()) {
                skip(node.source, std::string(why), node.suffix != Suffix::ignored);
            } else if (is_spawn_point(node)) {
                add_spawn_point(node);
            } else if (node.element->contains("mesh")) {
                const bool joins = movers_[index] && !nodes_[*movers_[index]].element->contains("mesh");
                bodies[joins ? *movers_[index] : index].push_back(index);
                uses_.push_back(mesh_index(node));
            } else if (moves(node)) {
                bodies[index];
            } else {
                skip_shapeless(node);
            }
        }
        return bodies;
    }

    [[nodiscard]] std::size_t mesh_index(const Node& node) const {
        return asset_.index_into("meshes", member(*node.element, "mesh"));
    }

    void add_spawn_point(const Node& node) {
        const json& yaw = member(node.keys, "yaw");
        if (!std::isfinite(length(node.world.origin))) refuse_not_finite(node);
        level_.spawn_points.push_back(
            {node.source,
             {node.world.origin, yaw.is_number() ? yaw.get<double>() : yaw_of(node.world.rotation() * front_)}});
    }

    void add_entity(std::size_t index, const std::vector<std::size_t>& members) {
        const Node& node = nodes_[index];
        LevelEntity entity{.source = node.source};
        sim::EntityDef& def = entity.def;
        const Pose frame{node.world.origin, node.world.rotation() * front_};
        Mesh mesh = mesh_of(node, members, frame, def.color);
        if (mesh.triangles.empty()) return skip(node.source, "it has no triangles to collide with", moves(node));
        def.name = node.name;
        def.kind = kind_of(node).value_or(sim::Kind::solid);
        if (def.kind == sim::Kind::helicopter) def.mass = 1;
        def.pose = {frame * recentre(mesh), frame.rotation};
        const std::optional<Shape> hull =
            node.suffix == Suffix::convex ? sim::convex_hull(mesh.vertices) : std::nullopt;
        def.shape = mesh_shape(std::move(mesh));
        if (hull) def.shape = *hull;

        const auto whole = movers_[index] ? entity_of_.find(*movers_[index]) : entity_of_.end();
        if (whole != entity_of_.end()) {
            const sim::EntityDef& parent = level_.entities[whole->second].def;
            entity.parent = whole->second;
            def.pose = inverse(parent.pose) * def.pose;
            if (parent.kind == sim::Kind::mob && !kind_of(node)) def.kind = sim::Kind::mob;
        }
        entity.keys = entity_keys(node);
        entity_of_[index] = level_.entities.size();
        level_.entities.push_back(std::move(entity));
    }

    // Blender before 3.0 has no booleans among its custom properties.
    static EditorKeys entity_keys(const Node& node) {
        json keys = node.keys;
        for (const char* key : {"carries", "climbable", "one_way", "rideable", "grabbable", "always_visible"})
            if (member(keys, key) == 0 || member(keys, key) == 1) keys[key] = keys[key] == 1;
        return editor_json_text(keys);
    }

    Mesh mesh_of(const Node& owner, const std::vector<std::size_t>& members, const Pose& frame,
                 std::optional<std::uint32_t>& color) {
        Mesh mesh;
        for (const std::size_t index : members) {
            const Model& model = models_[mesh_index(nodes_[index])];
            append_transformed(mesh, model.mesh, Affine::of(inverse(frame)) * nodes_[index].world);
            if (!color) color = model.color;
            if (model.has_lines && !model.mesh.triangles.empty())
                skip(nodes_[index].source, "its lines and points do not collide", false);
        }
        std::optional<Mesh> result = welded(mesh);
        if (!result) refuse_not_finite(owner);
        return std::move(*result);
    }

    [[noreturn]] void refuse_not_finite(const Node& node) const {
        asset_.refuse_damaged(fmt::format("\"{}\" has a position that is not finite", node.source.place));
    }

    void skip_shapeless(const Node& node) {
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

    void skip_the_rest() {
        const auto skip_all = [&](std::string_view list, const char* why) {
            const std::span<const json> items = list_of(asset_.root(), list);
            for (std::size_t i = 0; i < items.size(); ++i) {
                if (&items[i] == &chosen_scene(asset_)) continue;
                const std::string name = text_of(items[i], "name");
                skip({asset_.file(), 0, name.empty() ? fmt::format("{}[{}]", list, i) : name}, why, false);
            }
        };
        skip_all("animations", "an animation is not played; to move a node, make it a platform that follows a path");
        skip_all("scenes", "only the file's default scene is read");
    }

    void skip(const Source& source, std::string why, bool warning) {
        level_.skipped.push_back({source, std::move(why), warning});
    }

    Asset& asset_;
    std::vector<Node> nodes_;
    Quat front_;
    std::vector<std::optional<std::size_t>> movers_;  // for each node, the nearest that moves: itself or one above
    std::vector<std::size_t> uses_;
    std::map<std::size_t, Model> models_;
    std::map<std::size_t, std::size_t> entity_of_;
    Level level_;
};

}  // namespace
}  // namespace helipad::formats::gltf

namespace helipad::formats {

Level import_gltf(const LevelRequest& request, FileSource& files) {
    return parse_gltf(read_editor_file(files, request.file, gltf::max_asset_bytes), request, files);
}

Level parse_gltf(std::string bytes, const LevelRequest& request, FileSource& files) {
    gltf::Asset asset(std::move(bytes), request.file, files);
    return gltf::LevelBuilder(asset, request).build();
}

}  // namespace helipad::formats
