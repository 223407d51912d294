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

#include "server/formats/godot/project.hpp"

namespace helipad::formats::godot {

struct Node : Properties {
    // What lay behind an instance whose nodes are not here.
    enum class Gap : std::uint8_t { none, missing, unreadable, model, foreign, placeholder };

    std::string name;
    Node* parent = nullptr;
    const Node* owner = nullptr;  // the root of the scene that made it
    std::size_t depth = 0;
    std::vector<Node*> children;
    Field instance;  // the scene that it is an instance of; the innermost, if scenes inherit
    Gap gap = Gap::none;
    bool presumed = false;  // named by a path or an override, but defined in no file that was read
    Vec2 cell_centre;       // of a tile that is a scene
};

Source source_of(const Node& node);
[[noreturn]] void fail_at(const Node& node, std::string_view message);
bool is_within(const Node& node, const Node& ancestor);

// A scene's nodes as Godot would make them, with those of the scenes that it instances or inherits.
class Tree {
public:
    explicit Tree(Project& project);

    Node& root() { return nodes_.front(); }
    Node& add_instance(Node& parent, std::string_view name, Field scene);
    // Follows a NodePath that has no property. Null if it leads nowhere.
    [[nodiscard]] const Node* find(const Node& from, std::string_view path) const;

private:
    using Names = std::map<std::pair<const Node*, std::string_view>, Node*>;

    Node& add_child(Node& parent, std::string_view name, const Node& owner);
    Node& presume_child(Node& parent, std::string_view name, const Node& owner);
    Node& node_for(const Section& section, const File& file, Node& root);
    void build(Node& root, const File& file);
    void instantiate(Node& node, Field scene);
    void count_node();

    Project& project_;
    std::deque<Node> nodes_;
    Names by_parent_, by_owner_;
    std::vector<const File*> open_scenes_;
    std::size_t count_ = 0;
};

}  // namespace helipad::formats::godot
