#include "server/formats/godot/models.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "server/formats/gltf/import.hpp"
#include "server/formats/gltf/limits.hpp"
#include "server/formats/gltf/nodes.hpp"
#include "server/formats/godot/limits.hpp"
#include "server/formats/level/bytes.hpp"

namespace helipad::formats::godot {
namespace {

// Godot's import dialog keeps its settings beside the model.
std::string dialog_settings(FileSource& files, const std::filesystem::path& model) {
    const std::filesystem::path settings = model.string() + ".import";
    return files.status(settings).is_regular() ? files.read_text(settings, max_text_bytes) : "";
}

std::string node_name_for(std::string name) {
    std::ranges::replace_if(
        name, [](char c) { return std::string_view(".:@/\"%").find(c) != std::string_view::npos; }, '_');
    return name;
}

Affine world_of(const gltf::Node& node) {
    return {node.world.axes[0], node.world.axes[1], node.world.axes[2], node.world.origin};
}

}  // namespace

void Models::read(const std::filesystem::path& file, Model& model) {
    FileSource& files = context_.project.files();
    std::string bytes = read_editor_file(files, file, gltf::max_asset_bytes);
    const gltf::Asset asset(bytes, file, files);
    const std::vector<gltf::Node> nodes = gltf::scene_nodes(asset, {});
    std::set<std::string> colliding;
    for (const gltf::Node& node : nodes) {
        const Affine parent = node.parent ? world_of(nodes[*node.parent]) : Affine{};
        model.nodes.try_emplace(node_name_for(node.name), inverted(parent) * world_of(node));
        if (node.suffix != gltf::Suffix::none && node.suffix != gltf::Suffix::ignored)
            colliding.insert(node.source.place);
    }
    const std::string dialog = dialog_settings(files, file);
    if (dialog.find("nodes/root_scale=") != std::string::npos &&
        dialog.find("nodes/root_scale=1.0\n") == std::string::npos)
        model.problem = "has a root scale from Godot's import dialog, which is left out; scale the instance instead";
    if (dialog.find("\"generate/physics\": true") != std::string::npos)
        model.problem = "has colliders from Godot's import dialog, which are left out; end those meshes' names in -col";
    if (colliding.empty()) return;
    const Level level = parse_gltf(std::move(bytes), {.file = file}, files);
    for (const LevelEntity& entity : level.entities) {
        const Pose frame = entity.parent ? level.entities[*entity.parent].def.pose : Pose{};
        if (colliding.contains(entity.source.place))
            model.colliders.push_back({entity.def.shape, frame * entity.def.pose});
    }
}

Models::Model& Models::model_of(const Node& instance) {
    const std::filesystem::path file = context_.project.path_of(instance.instance);
    const auto [entry, is_new] = models_.try_emplace(file);
    Model& model = entry->second;
    if (!is_new) return model;
    context_.project.need(file);
    try {
        if (!is_one_of(lower_case(file.extension().string()), {".glb", ".gltf"}))
            model.problem = "is not glTF, so any colliders in it are left out; export it as .glb";
        else if (!context_.project.files().status(file).is_regular())
            model.problem = "is missing, with any colliders in it";
        else
            read(file, model);
    } catch (const InputError& error) {
        model.problem = fmt::format("cannot be read, so any colliders in it are left out: {}", error.what());
    }
    if (!model.problem.empty()) model.problem = fmt::format("the model {} {}", file.string(), model.problem);
    return model;
}

void Models::place_children(Rig& rig, const Model& model, const Node& parent) {
    for (const Node* child : parent.children) {
        if (!child->presumed) continue;
        auto found = model.nodes.find(child->name);
        // Godot numbers a name that is taken.
        if (found == model.nodes.end())
            found = model.nodes.find(child->name.substr(0, child->name.find_last_not_of("0123456789") + 1));
        if (found != model.nodes.end()) rig.place(*child, found->second);
        place_children(rig, model, *child);
    }
}

void Models::place_nodes(Rig& rig, const Node& instance) {
    place_children(rig, model_of(instance), instance);
}

std::vector<Piece> Models::pieces(Rig& rig, const Node& instance) {
    Model& model = model_of(instance);
    if (model.problem.empty() && model.colliders.empty())
        context_.note(instance, "the model is only drawn, since no mesh's name ends in -col or the like");
    else if (!model.problem.empty() && std::exchange(model.reported, true))
        context_.note(instance, model.problem);
    else if (!model.problem.empty())
        context_.warn(instance, model.problem);
    if (model.colliders.empty()) return {};
    const Affine frame = context_.to_world(instance) * rig.rest(instance);
    if (frame.is_degenerate()) return {};
    Pieces pieces(context_);
    for (const PlacedShape& collider : model.colliders)
        pieces.add_solid(instance, collider.shape, frame * affine_of(collider.pose));
    return std::move(pieces.all);
}

}  // namespace helipad::formats::godot
