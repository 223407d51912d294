#include "server/formats/import/godot/scene/scene_tree.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/godot/scene/node_classes.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::size_t max_node_name_bytes = 1024;

std::string_view next_name(std::string_view& path) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), name.size() + 1));
    return name;
}

}  // namespace

SourceLocation source_of(const GodotNode& node) {
    SourceLocation source{.place = node.name};
    for (const GodotNode* above = node.parent; above != nullptr && above->parent != nullptr; above = above->parent)
        source.place.insert(0, above->name + "/");
    const GodotNode* written = &node;
    while (written->layers.empty() && written->parent != nullptr) written = written->parent;
    if (written->layers.empty()) return source;
    source.file = written->layers.back().file->path;
    source.line = written->layers.back().section->line;
    return source;
}

void fail_at(const GodotNode& node, std::string_view message) {
    const SourceLocation source = source_of(node);
    throw InputError(source.file, source.line, fmt::format("{}: {}", source.place, message));
}

bool is_in_subtree(const GodotNode& node, const GodotNode& ancestor) {
    const GodotNode* above = &node;
    while (above != nullptr && above != &ancestor) above = above->parent;
    return above != nullptr;
}

SceneTree::SceneTree(GodotProject& project) : project_(project) {
    build(nodes_.emplace_back(), project.scene());
}

void SceneTree::count_node() {
    if (++count_ > max_nodes)
        throw InputError(project_.scene().path, 0,
                         fmt::format("with all its instances, the scene has more than the limit of {} nodes; split the "
                                     "level",
                                     max_nodes));
}

GodotNode& SceneTree::add_child(GodotNode& parent, std::string_view name, const GodotNode& owner) {
    if (parent.depth >= max_node_depth)
        fail_at(root(), fmt::format("nodes are nested more than {} deep, at \"{}\"", max_node_depth, parent.name));
    if (name.size() > max_node_name_bytes)
        fail_at(parent, fmt::format("a child's name is longer than {} bytes", max_node_name_bytes));
    GodotNode& node = nodes_.emplace_back();
    node.name = name;
    node.parent = &parent;
    node.owner = &owner;
    node.depth = parent.depth + 1;
    parent.children.push_back(&node);
    by_parent_[{&parent, node.name}] = &node;
    return node;
}

GodotNode& SceneTree::find_or_add_child(GodotNode& parent, std::string_view name, const GodotNode& owner) {
    if (const auto found = by_parent_.find({&parent, name}); found != by_parent_.end()) return *found->second;
    count_node();
    GodotNode& node = add_child(parent, name, owner);
    node.implicit = true;
    return node;
}

GodotNode& SceneTree::node_for(const FileSection& section, const ResourceFile& file, GodotNode& root) {
    const auto attribute = [&](std::string_view key) { return find_property(section.attributes, key, file); };
    if (!attribute("parent"))
        throw InputError(file.path, section.line, "this node has no parent, but only the first node is the root");
    GodotNode* parent = &root;
    for (std::string_view path = attribute("parent").text(); !path.empty();)
        if (const std::string_view name = next_name(path); name != ".")
            parent = &find_or_add_child(*parent, name, root);
    const std::string_view name = attribute("name").text();
    const bool is_new = attribute("type") || attribute("instance") || attribute("instance_placeholder");
    return is_new ? add_child(*parent, name, root) : find_or_add_child(*parent, name, root);
}

void SceneTree::build(GodotNode& root, const ResourceFile& file) {
    open_scenes_.push_back(&file);
    bool is_root = true;
    for (const FileSection* section : file.nodes) {
        const auto attribute = [&](std::string_view key) { return find_property(section->attributes, key, file); };
        count_node();
        if (attribute("name").text().empty()) throw InputError(file.path, section->line, "this node has no name");
        GodotNode& node = is_root ? root : node_for(*section, file, root);
        is_root = false;
        if (node.name.empty()) node.name = attribute("name").text();
        if (attribute("instance")) instantiate(node, attribute("instance"));
        if (attribute("instance_placeholder")) node.unread = GodotNode::UnreadInstance::placeholder;
        if (node.type.empty()) node.type = attribute("type").text();
        node.layers.push_back({&file, section});
        if (section->properties.contains("unique_name_in_owner")) by_owner_[{node.owner, node.name}] = &node;
    }
    if (is_root)
        throw InputError(file.path, 0,
                         file.resource != nullptr ? "this is a resource, not a scene; give a .tscn that uses it"
                                                  : "this scene has no nodes");
    open_scenes_.pop_back();
}

void SceneTree::instantiate(GodotNode& node, PropertyValue scene) {
    node.instance = scene;
    const std::filesystem::path path = project_.path_of(scene);
    const std::string extension = lower_case(path.extension().string());
    if (!is_one_of(extension, {".tscn", ".escn", ".scn", ".tres", ".res"})) {
        const bool is_model = is_one_of(extension, {".glb", ".gltf", ".blend", ".fbx", ".dae", ".obj"});
        node.unread = is_model ? GodotNode::UnreadInstance::model : GodotNode::UnreadInstance::foreign;
        return;
    }
    const ResourceFile& file = project_.open(path);
    if (!file.found || !file.error.empty()) {
        node.unread = file.found ? GodotNode::UnreadInstance::unreadable : GodotNode::UnreadInstance::missing;
        return;
    }
    if (auto next = std::ranges::find(open_scenes_, &file); next != open_scenes_.end()) {
        std::string circle;
        for (; next != open_scenes_.end(); ++next) circle += (*next)->path.filename().string() + " -> ";
        scene.fail(fmt::format("these scenes include each other: {}{}; remove one of the instances", circle,
                               path.filename().string()));
    }
    if (open_scenes_.size() >= max_scene_depth)
        scene.fail(fmt::format("scenes are nested more than {} deep", max_scene_depth));
    build(node, file);
}

GodotNode& SceneTree::add_instance(GodotNode& parent, std::string_view name, PropertyValue scene) {
    count_node();
    GodotNode& node = add_child(parent, name, parent);
    node.is_tile = true;
    instantiate(node, scene);
    return node;
}

const GodotNode* SceneTree::find(const GodotNode& from, std::string_view path) const {
    const auto look_up = [](const NodeIndex& names, const GodotNode* key, std::string_view name) -> const GodotNode* {
        const auto found = names.find({key, name});
        return found == names.end() ? nullptr : found->second;
    };
    const GodotNode* node = &from;
    while (node != nullptr && !path.empty()) {
        const std::string_view name = next_name(path);
        if (name == "..") {
            node = node->parent;
        } else if (name.starts_with('%')) {
            const GodotNode* own = look_up(by_owner_, node, name.substr(1));
            node = own != nullptr ? own : look_up(by_owner_, node->owner, name.substr(1));
        } else if (name != ".") {
            node = look_up(by_parent_, node, name);
        }
    }
    return node;
}

}  // namespace helipad::formats::godot
