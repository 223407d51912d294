#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/formats/import/godot/scene/project.hpp"

namespace helipad::formats::godot {

struct GodotNode : GodotObject {
    // Why the nodes of an instance are not in the tree.
    enum class UnreadInstance : std::uint8_t { none, missing, unreadable, model, foreign, placeholder };

    std::string name;
    GodotNode* parent = nullptr;
    const GodotNode* owner = nullptr;  // the root of the scene that made it
    std::size_t depth = 0;
    std::vector<GodotNode*> children;
    PropertyValue instance;         // the scene that it is an instance of; the innermost, if scenes inherit
    std::vector<std::string> tags;  // for the world file's selectors
    UnreadInstance unread = UnreadInstance::none;
    bool implicit = false;  // named by a path or an override, but defined in no file that was read
    bool is_tile = false;   // of a tile map, whose tile is a scene
    Vec2 cell_centre;       // of that
};

// Whether a model defines it, and whether it is that model's root.
bool is_from_model(const GodotNode& node);
bool is_model_root(const GodotNode& node);
SourceLocation source_of(const GodotNode& node);
[[noreturn]] void fail_at(const GodotNode& node, std::string_view message);
bool is_in_subtree(const GodotNode& node, const GodotNode& ancestor);

// A scene's nodes as Godot would make them, with those of the scenes that it instances or inherits.
class SceneTree {
public:
    explicit SceneTree(GodotProject& project);

    GodotNode& root() { return nodes_.front(); }
    GodotNode& add_instance(GodotNode& parent, std::string_view name, PropertyValue scene);
    // Follows a NodePath that has no property. Null if it leads nowhere.
    [[nodiscard]] const GodotNode* find(const GodotNode& from, std::string_view path) const;

private:
    using NodeIndex = std::map<std::pair<const GodotNode*, std::string_view>, GodotNode*>;

    GodotNode& add_child(GodotNode& parent, std::string_view name, const GodotNode& owner);
    GodotNode& find_or_add_child(GodotNode& parent, std::string_view name, const GodotNode& owner);
    GodotNode& parent_for(const FileSection& section, const ResourceFile& file, GodotNode& root);
    GodotNode& node_for(const FileSection& section, const ResourceFile& file, GodotNode& root);
    void build(GodotNode& root, const ResourceFile& file);
    void instantiate(GodotNode& node, PropertyValue scene);
    void count_node();

    GodotProject& project_;
    std::deque<GodotNode> nodes_;
    NodeIndex by_parent_, by_owner_;
    std::map<std::pair<const GodotNode*, double>, GodotNode*> by_id_;  // by owner and unique_id
    std::vector<const ResourceFile*> open_scenes_;
    std::size_t count_ = 0;
};

}  // namespace helipad::formats::godot
