#include "server/formats/import/godot/scene/scene_tree.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/godot/scene/model_scene.hpp"
#include "server/formats/import/godot/scene/node_classes.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::size_t max_node_name_bytes = 1024;

std::string_view next_name(std::string_view& path) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), name.size() + 1));
    return name;
}

void add_scene_tags(GodotNode& node, const std::filesystem::path& scene) {
    node.tags.push_back("scene:" + scene.string());
    node.tags.push_back("scene:" + scene.filename().string());
    node.tags.push_back("scene:" + scene.stem().string());
}

// A group or a scene stands for the uppermost bodies in it.
std::vector<std::string> tags_of(const GodotNode& node) {
    constexpr std::size_t most = 64;
    std::vector<std::string> tags;
    const GodotNode* const start = role_of(node) == NodeRole::collider && node.parent != nullptr ? node.parent : &node;
    for (const GodotNode* above = start; above != nullptr && (above == start || !is_body(role_of(*above)));
         above = above->parent)
        for (std::size_t i = 0; i < above->tags.size() && tags.size() < most; ++i) tags.push_back(above->tags[i]);
    return tags;
}

// Null unless the parent is from a model that has such a child.
const FileSection* find_drawn_node(const GodotNode& parent, std::string_view name) {
    if (!is_from_model(parent)) return nullptr;
    const auto [file, section] = parent.layers.front();
    const std::string_view path = find_property(section->attributes, "path", *file).text();
    const auto found = file->drawn_nodes.find(path == "." ? std::string(name) : fmt::format("{}/{}", path, name));
    return found != file->drawn_nodes.end() ? found->second : nullptr;
}

}  // namespace

bool is_from_model(const GodotNode& node) {
    return !node.layers.empty() && node.layers.front().file->is_model;
}

bool is_model_root(const GodotNode& node) {
    return is_from_model(node) && node.layers.front().section == node.layers.front().file->nodes.front();
}

SourceLocation source_of(const GodotNode& node) {
    SourceLocation source{.place = node.name, .tags = tags_of(node)};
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
    if (const FileSection* const drawn = find_drawn_node(parent, name)) {
        node.type = drawn->attributes.at("type").text;
        node.layers.push_back({parent.layers.front().file, drawn});
    } else {
        node.implicit = true;
    }
    return node;
}

// By its path, or else by the ids of the nodes that lead to it, since one of them may have been renamed.
GodotNode& SceneTree::parent_for(const FileSection& section, const ResourceFile& file, GodotNode& root) {
    std::string_view path = find_property(section.attributes, "parent", file).text();
    const auto ids = find_property(section.attributes, "parent_id_path", file).numbers(1);
    if (!ids.empty() && find(root, path) == nullptr) {
        GodotNode* found = &root;
        for (const double id : ids) {
            const auto next = by_id_.find({found, id});
            found = next != by_id_.end() ? next->second : nullptr;
        }
        if (found != nullptr) {
            // The file's later nodes use the old path too.
            if (const GodotNode* above = find(root, path.substr(0, path.rfind('/') + 1)))
                by_parent_.try_emplace({above, path.substr(path.rfind('/') + 1)}, found);
            return *found;
        }
    }
    GodotNode* parent = &root;
    while (!path.empty())
        if (const std::string_view name = next_name(path); name != ".")
            parent = &find_or_add_child(*parent, name, root);
    return *parent;
}

GodotNode& SceneTree::node_for(const FileSection& section, const ResourceFile& file, GodotNode& root) {
    const auto attribute = [&](std::string_view key) { return find_property(section.attributes, key, file); };
    if (!attribute("parent"))
        throw InputError(file.path, section.line, "this node has no parent, but only the first node is the root");
    GodotNode& parent = parent_for(section, file, root);
    const std::string_view name = attribute("name").text();
    const double id = attribute("unique_id").number(0);
    if (attribute("type") || attribute("instance") || attribute("instance_placeholder")) {
        GodotNode& node = add_child(parent, name, root);
        if (id != 0) by_id_[{&root, id}] = &node;
        return node;
    }
    // It changes a node of an instance, which may have been renamed there.
    for (const GodotNode* owner = &parent; id != 0 && owner != nullptr && !by_parent_.contains({&parent, name});
         owner = owner->parent)
        if (const auto found = by_id_.find({owner, id}); found != by_id_.end() && found->second->parent == &parent)
            by_parent_[{&parent, name}] = found->second;
    return find_or_add_child(parent, name, root);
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
        for (const PropertyValue group : attribute("groups").items())
            node.tags.push_back(fmt::format("group:{}", group.text().substr(0, 256)));
        if (const PropertyValue exported = find_property(section->properties, "metadata/_scene", file))
            add_scene_tags(node, exported.text().substr(0, 1024));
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
    add_scene_tags(node, project_.res_path_of(path));
    if (!is_model(path) &&
        !is_one_of(lower_case(path.extension().string()), {".tscn", ".escn", ".scn", ".tres", ".res"})) {
        node.unread = GodotNode::UnreadInstance::foreign;
        return;
    }
    const ResourceFile& file = project_.open(path);
    if (!file.found || !file.error.empty()) {
        using enum GodotNode::UnreadInstance;
        node.unread = file.is_model ? model : file.found ? unreadable : missing;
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
