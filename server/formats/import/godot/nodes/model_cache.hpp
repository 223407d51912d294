#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/formats/import/godot/animation/scene_animator.hpp"
#include "server/formats/import/godot/colliders/collider_builder.hpp"

namespace helipad::formats::godot {

// What Godot would make of instanced glTF files. Each is read once.
class ModelCache {
public:
    explicit ModelCache(ImportContext& context) : context_(context) {}

    // Gives the animator the transforms of the model's own nodes, for the bodies that a scene attaches to them.
    void place_nodes(SceneAnimator& animator, const GodotNode& instance);
    // The colliders that the names of its meshes ask for.
    std::vector<Collider> colliders_of(SceneAnimator& animator, const GodotNode& instance);

private:
    struct CachedModel {
        std::map<std::string, Affine> nodes;  // relative to their parents, by Godot's names for them
        std::vector<PlacedShape> colliders;
        std::string error;
        bool reported = false;
    };

    CachedModel& model_of(const GodotNode& instance);
    void read(const std::filesystem::path& file, CachedModel& model);
    static void place_children(SceneAnimator& animator, const CachedModel& model, const GodotNode& parent);

    ImportContext& context_;
    std::map<std::filesystem::path, CachedModel> models_;
};

}  // namespace helipad::formats::godot
