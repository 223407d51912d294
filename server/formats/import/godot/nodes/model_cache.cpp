#include "server/formats/import/godot/nodes/model_cache.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/import/gltf/import.hpp"
#include "server/formats/import/gltf/limits.hpp"
#include "server/formats/import/gltf/nodes.hpp"
#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/level/editor_file.hpp"

namespace helipad::formats::godot {
namespace {

// Godot's import dialog keeps its settings beside the model.
std::string read_import_settings(FileSource& files, const std::filesystem::path& model) {
    const std::filesystem::path settings = model.string() + ".import";
    return files.status(settings).is_regular() ? files.read_text(settings, max_text_bytes) : "";
}

std::string node_name_for(std::string name) {
    std::ranges::replace_if(
        name, [](char c) { return std::string_view(".:@/\"%").find(c) != std::string_view::npos; }, '_');
    return name;
}

Affine world_of(const gltf::GltfNode& node) {
    return {node.world.axes[0], node.world.axes[1], node.world.axes[2], node.world.origin};
}

}  // namespace

void ModelCache::read(const std::filesystem::path& file, CachedModel& model) {
    FileSource& files = context_.project.files();
    std::string bytes = read_editor_file(files, file, gltf::max_asset_bytes);
    const gltf::GltfAsset asset(bytes, file, files);
    const std::vector<gltf::GltfNode> nodes = gltf::scene_nodes(asset, {});
    std::set<std::string> colliding;
    for (const gltf::GltfNode& node : nodes) {
        const Affine parent = node.parent ? world_of(nodes[*node.parent]) : Affine{};
        model.nodes.try_emplace(node_name_for(node.name), inverse_affine(parent) * world_of(node));
        if (node.suffix != gltf::NameSuffix::none && node.suffix != gltf::NameSuffix::ignored)
            colliding.insert(node.source.place);
    }
    const std::string import_settings = read_import_settings(files, file);
    if (import_settings.find("nodes/root_scale=") != std::string::npos &&
        import_settings.find("nodes/root_scale=1.0\n") == std::string::npos)
        model.error = "has a root scale from Godot's import dialog, which is left out; scale the instance instead";
    if (import_settings.find("\"generate/physics\": true") != std::string::npos)
        model.error = "has colliders from Godot's import dialog, which are left out; end those meshes' names in -col";
    if (colliding.empty()) return;
    const ImportedLevel level = parse_gltf(std::move(bytes), {.file = file}, files);
    for (const LevelEntity& entity : level.entities) {
        const Pose frame = entity.parent ? level.entities[*entity.parent].def.pose : Pose{};
        if (colliding.contains(entity.source.place))
            model.colliders.push_back({entity.def.shape, frame * entity.def.pose});
    }
}

ModelCache::CachedModel& ModelCache::model_of(const GodotNode& instance) {
    const std::filesystem::path file = context_.project.path_of(instance.instance);
    const auto [entry, is_new] = models_.try_emplace(file);
    CachedModel& model = entry->second;
    if (!is_new) return model;
    context_.project.add_dependency(file);
    try {
        if (!is_one_of(lower_case(file.extension().string()), {".glb", ".gltf"}))
            model.error = "is not glTF, so any colliders in it are left out; export it as .glb";
        else if (!context_.project.files().status(file).is_regular())
            model.error = "is missing, with any colliders in it";
        else
            read(file, model);
    } catch (const InputError& error) {
        model.error = fmt::format("cannot be read, so any colliders in it are left out: {}", error.what());
    }
    if (!model.error.empty()) model.error = fmt::format("the model {} {}", file.string(), model.error);
    return model;
}

void ModelCache::place_children(SceneAnimator& animator, const CachedModel& model, const GodotNode& parent) {
    for (const GodotNode* child : parent.children) {
        if (!child->implicit) continue;
        auto found = model.nodes.find(child->name);
        // Godot numbers a name that is taken.
        if (found == model.nodes.end())
            found = model.nodes.find(child->name.substr(0, child->name.find_last_not_of("0123456789") + 1));
        if (found != model.nodes.end()) animator.set_local_transform(*child, found->second);
        place_children(animator, model, *child);
    }
}

void ModelCache::place_nodes(SceneAnimator& animator, const GodotNode& instance) {
    place_children(animator, model_of(instance), instance);
}

std::vector<Collider> ModelCache::colliders_of(SceneAnimator& animator, const GodotNode& instance) {
    CachedModel& model = model_of(instance);
    if (model.error.empty() && model.colliders.empty())
        context_.note(instance, "the model is only drawn, since no mesh's name ends in -col or the like");
    else if (!model.error.empty() && std::exchange(model.reported, true))
        context_.note(instance, model.error);
    else if (!model.error.empty())
        context_.warn(instance, model.error);
    if (model.colliders.empty()) return {};
    const Affine frame = context_.to_world(instance) * animator.initial_transform(instance);
    if (frame.is_degenerate()) return {};
    ColliderBuilder colliders(context_);
    for (const PlacedShape& collider : model.colliders)
        colliders.add_solid(instance, collider.shape, frame * affine_of(collider.pose));
    return std::move(colliders.colliders);
}

}  // namespace helipad::formats::godot
