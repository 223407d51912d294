#include "server/formats/import/godot/scene/model_scene.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/import/gltf/limits.hpp"
#include "server/formats/import/gltf/meshes.hpp"
#include "server/formats/import/gltf/nodes.hpp"
#include "server/formats/import/gltf/physics.hpp"
#include "server/formats/import/level/editor_file.hpp"
#include "server/formats/import/level/keywords.hpp"
#include "server/sim/physics/convex_hull.hpp"

namespace helipad::formats::godot {
namespace {

using gltf::NameSuffix;
using Body = gltf::NodePhysics::Body;

// The import dialog's numbers.
enum class DialogBody : std::uint8_t { fixed, dynamic, area };
enum class DialogShape : std::uint8_t { decomposed, convex, trimesh, box, sphere, cylinder, capsule, automatic };

Variant vector_variant(Vec3 vector) {
    return Variant::call("Vector3", std::vector{vector.x, vector.y, vector.z});
}

// Godot makes them unique across the whole file, in its order, before it looks for suffixes.
std::vector<std::string> unique_names(const gltf::GltfAsset& asset) {
    std::set<std::string> taken{"Skeleton3D"};
    std::map<std::string, int> last_numbers;
    std::vector<std::string> names;
    for (const nlohmann::json& node : gltf::list_of(asset.root(), "nodes")) {
        std::string stem = gltf::text_of(node, "name").substr(0, 512);
        if (stem.empty()) stem = node.contains("mesh") ? "Mesh" : node.contains("camera") ? "Camera3D" : "Node";
        std::ranges::replace_if(
            stem, [](char c) { return std::string_view(".:@/\"%").find(c) != std::string_view::npos; }, '_');
        int& number = last_numbers.try_emplace(stem, 1).first->second;
        std::string name = stem;
        while (!taken.insert(name).second) name = stem + std::to_string(++number);
        names.push_back(std::move(name));
    }
    return names;
}

class ModelConverter {
public:
    ModelConverter(gltf::GltfAsset& asset, const GodotObject& settings, std::size_t& parsed_bytes)
        : asset_(asset),
          settings_(settings),
          parsed_bytes_(parsed_bytes),
          scale_(settings["nodes/apply_root_scale"].boolean(true) ? settings["nodes/root_scale"].number(1) : 1) {}

    ModelScene convert() && {
        const std::vector<gltf::GltfNode> sources = gltf::scene_nodes(asset_, {});
        const std::vector<std::string> names = unique_names(asset_);
        const auto used = gltf::list_of(asset_.root(), "extensionsUsed");
        const bool has_single_root = std::ranges::count(used, nlohmann::json("GODOT_single_root")) > 0;
        nodes_.push_back({.name = "Model", .path = "."});
        std::vector<std::optional<std::size_t>> made;  // for each source; nothing if it is left out
        for (const gltf::GltfNode& source : sources) sibling_names_.emplace(source.parent, names[source.index]);
        for (const gltf::GltfNode& source : sources) {
            const std::optional<std::size_t> parent = source.parent ? made[*source.parent] : 0;
            if (has_single_root && made.empty()) {
                nodes_[0].transform = scaled(source.local);
                add_physics(0, gltf::physics_of(asset_, *source.element));
                made.emplace_back(0);
            } else {
                made.push_back(parent ? add_source(source, names[source.index], *parent) : std::nullopt);
            }
        }
        const double root_scale = settings_["nodes/root_scale"].number(1) / scale_;
        nodes_[0].transform = nodes_[0].transform * gltf::Affine::of({}, Vec3{1, 1, 1} * root_scale);
        if (const std::string_view type = settings_["nodes/root_type"].text(); type.ends_with("3D"))
            nodes_[0].type = type;
        add_skeleton_colliders();
        add_mesh_shapes();
        for (ModelNode& node : nodes_) add_section(node);
        return std::move(scene_);
    }

private:
    struct ModelNode {
        std::string name, path;
        std::optional<std::size_t> parent;
        std::string type = "Node3D";
        gltf::Affine transform;
        VariantMap properties;
        bool has_collider = false;  // itself, or below
    };

    [[nodiscard]] gltf::Affine scaled(gltf::Affine transform) const {
        transform.origin = transform.origin * scale_;
        return transform;
    }

    [[nodiscard]] std::string path_under(std::size_t parent, const std::string& name) const {
        return parent == 0 ? name : nodes_[parent].path + "/" + name;
    }

    std::size_t add_node(std::size_t parent, const std::string& stem, std::string type,
                         const gltf::Affine& transform = {}) {
        std::string name = stem;
        int& number = last_numbers_.try_emplace({parent, stem}, 1).first->second;
        while (!paths_.insert(path_under(parent, name)).second) name = stem + std::to_string(++number);
        nodes_.push_back({name, path_under(parent, name), parent, std::move(type), transform});
        count_parsed_bytes(parsed_bytes_, 1024 + 4 * nodes_.back().path.size(), asset_.file());
        return nodes_.size() - 1;
    }

    void set_shape(std::size_t collider, Variant shape) {
        nodes_[collider].type = "CollisionShape3D";
        nodes_[collider].properties["shape"] = std::move(shape);
        for (std::optional<std::size_t> above = collider; above; above = nodes_[*above].parent)
            nodes_[*above].has_collider = true;
    }

    void add_collider(std::size_t body, Variant shape, const std::string& name = "CollisionShape3D",
                      const gltf::Affine& transform = {}) {
        set_shape(add_node(body, name, "", transform), std::move(shape));
    }

    Variant add_resource(std::string_view type, VariantMap properties = {}) {
        std::string id = std::to_string(scene_.sections.size());
        scene_.sections.push_back({"sub_resource",
                                   0,
                                   {{"id", Variant::of(id)}, {"type", Variant::of(std::string(type))}},
                                   std::move(properties)});
        return Variant::call("SubResource", std::move(id));
    }

    Variant unsupported_shape(std::string why) {
        scene_.is_exact = false;
        return add_resource("Shape3D", {{std::string(unsupported_property), Variant::of(std::move(why))}});
    }

    // A mesh's shape is filled in later, so that only the meshes that collide are read.
    Variant shape_of(const gltf::PhysicsShape& source, double mesh_scale) {
        const Shape& shape = source.shape;
        if (!source.unknown_type.empty())
            return unsupported_shape(fmt::format("its shape's type is \"{}\"", source.unknown_type));
        if (shape.type == ShapeType::convex || shape.type == ShapeType::mesh) {
            const auto [entry, is_new] =
                mesh_shapes_.try_emplace({source.mesh, shape.type, mesh_scale}, scene_.sections.size());
            if (is_new) add_resource(shape.type == ShapeType::mesh ? "ConcavePolygonShape3D" : "ConvexPolygonShape3D");
            return Variant::call("SubResource", std::to_string(entry->second));
        }
        constexpr std::array<std::string_view, 4> types{"BoxShape3D", "SphereShape3D", "CapsuleShape3D",
                                                        "CylinderShape3D"};
        return add_resource(types.at(static_cast<std::size_t>(shape.type)), {{"size", vector_variant(shape.size)},
                                                                             {"radius", Variant::of(shape.radius)},
                                                                             {"height", Variant::of(shape.height)}});
    }

    Variant mesh_shape_of(const gltf::GltfNode& source, ShapeType type) {
        return shape_of({{.type = type}, asset_.checked_index("meshes", gltf::member(*source.element, "mesh"))},
                        scale_);
    }

    std::optional<std::size_t> add_source(const gltf::GltfNode& source, const std::string& full_name,
                                          std::size_t parent) {
        const bool has_mesh = source.element->contains("mesh");
        const bool reads_suffixes = settings_["nodes/use_name_suffixes"].boolean(true) &&
                                    settings_["nodes/use_node_type_suffixes"].boolean(true);
        std::string name = full_name;
        NameSuffix suffix = reads_suffixes ? gltf::take_suffix(name) : NameSuffix::none;
        if (suffix == NameSuffix::ignored) return std::nullopt;
        if (!has_mesh) suffix = NameSuffix::none;
        const bool stays_mesh = suffix == NameSuffix::mesh || suffix == NameSuffix::convex;
        if (suffix == NameSuffix::none || suffix == NameSuffix::rigid ||
            (stays_mesh && sibling_names_.contains({source.parent, name})))
            name = full_name;
        if (suffix == NameSuffix::none && reads_suffixes) suffix = gltf::mesh_suffix(asset_, *source.element);

        const PropertyValue dialog = dialog_settings(path_under(parent, name));
        if (dialog.entry("import/skip_import").boolean(false)) return std::nullopt;
        const std::size_t node = add_node(parent, name, "Node3D", scaled(source.local));
        add_physics(node, gltf::physics_of(asset_, *source.element));
        if (nodes_[node].type != "Node3D") return node;
        add_suffix_collider(node, source, suffix);
        if (has_mesh && dialog.entry("generate/physics").boolean(false)) add_dialog_collider(node, source, dialog);
        return node;
    }

    PropertyValue dialog_settings(const std::string& path) {
        if (const PropertyValue all = settings_["_subresources"].entry("nodes");
            dialog_.empty() && all.is(Variant::Type::dictionary))
            for (std::size_t i = 0; i < all.value->items.size(); i += 2)
                dialog_[all.value->items[i].text] = {&all.value->items[i + 1], all.file, all.key};
        const auto found = dialog_.find("PATH:" + path);
        return found != dialog_.end() ? found->second : PropertyValue{};
    }

    // Godot rearranges the nodes of a skeleton, so these paths name none of the file's.
    void add_skeleton_colliders() {
        for (const auto& [path, dialog] : dialog_)
            if (path.find("Skeleton3D/") != std::string::npos && dialog.entry("generate/physics").boolean(false))
                add_collider(add_node(0, path.substr(path.rfind('/') + 1, 512), "StaticBody3D"),
                             unsupported_shape("the import dialog makes it on a skeleton"));
    }

    void add_suffix_collider(std::size_t node, const gltf::GltfNode& source, NameSuffix suffix) {
        if (suffix == NameSuffix::none || suffix == NameSuffix::vehicle) return;
        std::size_t body = node;
        if (suffix == NameSuffix::mesh || suffix == NameSuffix::convex) body = add_node(node, "StaticBody3D", "");
        nodes_[body].type = suffix == NameSuffix::rigid ? "RigidBody3D" : "StaticBody3D";
        const bool is_concave = suffix == NameSuffix::mesh || suffix == NameSuffix::mesh_only;
        add_collider(body, mesh_shape_of(source, is_concave ? ShapeType::mesh : ShapeType::convex));
    }

    Variant dialog_shape(const gltf::GltfNode& source, PropertyValue dialog, DialogShape type) {
        if (type == DialogShape::decomposed)
            return unsupported_shape("the import dialog decomposes its mesh into convex shapes");
        if (type == DialogShape::convex || type == DialogShape::trimesh)
            return mesh_shape_of(source, type == DialogShape::convex ? ShapeType::convex : ShapeType::mesh);
        constexpr std::array types{ShapeType::box, ShapeType::sphere, ShapeType::cylinder, ShapeType::capsule};
        return shape_of({{.type = types.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(DialogShape::box)),
                          .size = dialog.entry("primitive/size").vec3({2, 2, 2}) * scale_,
                          .radius = dialog.entry("primitive/radius").number(1) * scale_,
                          .height = dialog.entry("primitive/height").number(1) * scale_}},
                        1);
    }

    void add_dialog_collider(std::size_t node, const gltf::GltfNode& source, PropertyValue dialog) {
        const auto body_type = static_cast<DialogBody>(std::clamp(dialog.entry("physics/body_type").integer(0), 0, 2));
        auto type = static_cast<DialogShape>(std::clamp(dialog.entry("physics/shape_type").integer(7), 0, 7));
        if (type == DialogShape::automatic)
            type = body_type == DialogBody::dynamic ? DialogShape::decomposed : DialogShape::trimesh;
        gltf::Affine offset;
        if (type >= DialogShape::box) {
            const Vec3 angles = dialog.entry("primitive/rotation").vec3() * (std::numbers::pi / 180);
            offset = gltf::Affine::of({dialog.entry("primitive/position").vec3() * scale_,
                                       yaw_rotation(angles.y, angles.x) * rotation_from_vector({0, 0, angles.z})});
        }
        const std::size_t body = body_type == DialogBody::fixed ? add_node(node, "StaticBody3D", "") : node;
        nodes_[body].type = body_type == DialogBody::fixed     ? "StaticBody3D"
                            : body_type == DialogBody::dynamic ? "RigidBody3D"
                                                               : "Area3D";
        nodes_[body].transform = nodes_[body].transform * offset;
        add_collider(body, dialog_shape(source, dialog, type));

        VariantMap& properties = nodes_[body].properties;
        for (const std::string key : {"layer", "mask"})
            if (const PropertyValue bits = dialog.entry("physics/" + key); bits.number(1) != 1)
                properties["collision_" + key] = *bits.value;
        const PropertyValue material = dialog.entry("physics/physics_material_override");
        if (!material.is_call("Resource") || material.value->items.empty()) return;
        const std::string id = std::to_string(scene_.sections.size());
        scene_.sections.push_back(
            {"ext_resource", 0, {{"id", Variant::of(id)}, {"path", material.value->items.back()}}});
        properties["physics_material_override"] = Variant::call("ExtResource", id);
    }

    void add_physics(std::size_t node, const gltf::NodePhysics& physics) {
        constexpr std::array<std::string_view, 5> types{"Node3D", "StaticBody3D", "AnimatableBody3D", "RigidBody3D",
                                                        "Area3D"};
        nodes_[node].type = types.at(static_cast<std::size_t>(physics.body));
        if (physics.body == Body::dynamic)
            nodes_[node].properties = {{"mass", Variant::of(physics.mass)},
                                       {"linear_velocity", vector_variant(physics.velocity)},
                                       {"angular_velocity", vector_variant(physics.spin)}};
        if (physics.collider) add_physics_shape(node, shape_of(*physics.collider, 1), false);
        if (physics.trigger) add_physics_shape(node, shape_of(*physics.trigger, 1), true);
    }

    // It belongs to the nearest body, if that is of the right type, and otherwise gets one.
    void add_physics_shape(std::size_t node, Variant shape, bool is_trigger) {
        const std::string name = nodes_[node].name + "Shape";
        const std::string own_type = is_trigger ? "Area3D" : "StaticBody3D";
        gltf::Affine transform;
        std::optional<std::size_t> body = node;
        for (; body && !nodes_[*body].type.ends_with("Body3D") && nodes_[*body].type != "Area3D";
             body = nodes_[*body].parent)
            transform = nodes_[*body].transform * transform;
        const bool is_free = nodes_[node].type == "Node3D";
        if (!body || (nodes_[*body].type == "Area3D") != is_trigger) {
            const std::size_t own = is_free ? node : add_node(node, nodes_[node].name + "Trigger", "");
            nodes_[own].type = own_type;
            add_collider(own, std::move(shape), name);
        } else if (is_free && body == nodes_[node].parent) {
            set_shape(node, std::move(shape));
        } else {
            add_collider(*body, std::move(shape), name, transform);
        }
    }

    static std::vector<double> coordinates_of(const Mesh& mesh, ShapeType type, double scale) {
        std::vector<double> numbers;
        const auto add = [&](Vec3 point) {
            numbers.insert(numbers.end(), {point.x * scale, point.y * scale, point.z * scale});
        };
        if (type == ShapeType::convex) {
            const std::optional<Shape> hull = sim::convex_hull(mesh.vertices);
            std::ranges::for_each(hull ? hull->mesh->vertices : mesh.vertices, add);
            return numbers;
        }
        for (const Triangle& triangle : mesh.triangles)
            for (const std::uint32_t clockwise : {triangle[0], triangle[2], triangle[1]}) add(mesh.vertices[clockwise]);
        return numbers;
    }

    void add_mesh_shapes() {
        std::vector<std::size_t> uses;
        uses.reserve(mesh_shapes_.size());
        for (const auto& [key, section] : mesh_shapes_) uses.push_back(std::get<0>(key));
        std::map<std::size_t, gltf::DecodedMesh> meshes;
        std::string problem;
        try {
            meshes = gltf::read_meshes(asset_, uses);
        } catch (const InputError& error) {
            problem = fmt::format("its mesh cannot be read: {}", error.what());
            scene_.is_exact = false;
        }
        for (const auto& [key, section] : mesh_shapes_) {
            const auto& [mesh, type, scale] = key;
            VariantMap& properties = scene_.sections[section].properties;
            const std::optional<Mesh> welded = gltf::welded(meshes[mesh].mesh);
            if (!problem.empty() || !welded) {
                properties[std::string(unsupported_property)] =
                    Variant::of(welded ? problem : "its mesh has a position that is not finite");
                continue;
            }
            std::vector<double> numbers = coordinates_of(*welded, type, scale);
            count_parsed_bytes(parsed_bytes_, sizeof(double) * numbers.size(), asset_.file());
            properties[type == ShapeType::mesh ? "data" : "points"] =
                Variant::call("PackedVector3Array", std::move(numbers));
        }
    }

    void add_section(ModelNode& node) {
        const auto& [x, y, z] = node.transform.axes;
        const Vec3 origin = node.transform.origin;
        node.properties["transform"] = Variant::call(
            "Transform3D", std::vector{x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z, origin.x, origin.y, origin.z});
        FileSection section{
            std::string(node.has_collider || !node.parent ? "node" : drawn_node_tag),
            0,
            {{"name", Variant::of(node.name)}, {"type", Variant::of(node.type)}, {"path", Variant::of(node.path)}},
            std::move(node.properties)};
        if (node.parent) section.attributes["parent"] = Variant::of(nodes_[*node.parent].path);
        scene_.sections.push_back(std::move(section));
    }

    gltf::GltfAsset& asset_;
    const GodotObject& settings_;
    std::size_t& parsed_bytes_;
    double scale_;  // of positions and meshes
    ModelScene scene_{{FileSection{"gd_scene"}}};
    std::vector<ModelNode> nodes_;
    std::set<std::string> paths_;
    std::map<std::pair<std::size_t, std::string>, int> last_numbers_;
    std::set<std::pair<std::optional<std::size_t>, std::string>> sibling_names_;
    std::map<std::string, PropertyValue> dialog_;
    std::map<std::tuple<std::size_t, ShapeType, double>, std::size_t>
        mesh_shapes_;  // their sections, by mesh and scale
};

}  // namespace

bool is_model(const std::filesystem::path& file) {
    constexpr std::array<std::string_view, 6> extensions{".glb", ".gltf", ".blend", ".fbx", ".dae", ".obj"};
    return std::ranges::count(extensions, lower_case(file.extension().string())) > 0;
}

ModelScene convert_gltf(const std::filesystem::path& file, const GodotObject& settings, FileSource& files,
                        std::size_t& parsed_bytes) {
    if (const PropertyValue scale = settings["nodes/root_scale"]; !(scale.number(1) > 0)) scale.fail("must be above 0");
    gltf::GltfAsset asset(read_editor_file(files, file, gltf::max_asset_bytes), file, files);
    return ModelConverter(asset, settings, parsed_bytes).convert();
}

}  // namespace helipad::formats::godot
