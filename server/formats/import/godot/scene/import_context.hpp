#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "server/formats/import/godot/scene/collision_layers.hpp"
#include "server/formats/import/godot/scene/scene_tree.hpp"
#include "server/formats/import/godot/scene/transform.hpp"

namespace helipad::formats::godot {

// What the stages of one import share.
struct ImportContext {
    ImportContext(const ImportRequest& level_request, FileSource& files);

    // Lists something that is left out: as a warning if it would have mattered to play.
    void note(const GodotNode& node, std::string why);
    void warn(const GodotNode& node, std::string why);
    // Lists a collider that Helipad cannot reproduce, which keeps the level from loading.
    void refuse(const GodotNode& node, std::string why);
    // Counts towards max_expanded_bytes, and throws InputError beyond it.
    void count_bytes(const GodotNode& node, std::size_t bytes);
    // The resource in a node's property. Warns if its file is missing.
    std::optional<GodotObject> resource(const GodotNode& node, PropertyValue reference);
    // Likewise, but it refuses.
    std::optional<GodotObject> collision_resource(const GodotNode& node, PropertyValue reference);
    // From the scene's pixels or metres to the world.
    [[nodiscard]] Affine to_world(const GodotNode& node) const;

    const ImportRequest& request;
    ImportedLevel level;
    GodotProject project;
    SceneTree tree;
    Plane plane;
    CollisionLayers layers;
    std::set<const GodotNode*> left_out;                     // by `skip`
    std::map<const GodotNode*, std::size_t> entity_indices;  // of bodies, in the level
    std::map<const Variant*, Mesh> concave_meshes;           // by their `data`, since instances share them

private:
    std::size_t expanded_bytes_ = 0;
    std::set<std::pair<const GodotNode*, const Variant*>> reported_missing_;
    std::set<std::pair<const GodotNode*, std::string>> refused_;
};

}  // namespace helipad::formats::godot
