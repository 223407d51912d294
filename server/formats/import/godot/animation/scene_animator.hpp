#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/formats/import/godot/animation/animation_track.hpp"
#include "server/formats/import/godot/scene/import_context.hpp"
#include "server/formats/import/godot/scene/node_classes.hpp"

namespace helipad::formats::godot {

// One property of a node, and the animation track that sets it.
struct AnimatedProperty {
    enum class Target : std::uint8_t { position, global_position, rotation, quaternion, progress, disabled };

    Target target = Target::position;
    int axis = -1;      // the axis that it sets, or -1 for all
    double factor = 1;  // to radians, or to a distance along the path
    AnimationTrack track;
};

// A node's transform over time. Following `parent` leads to the scene's root.
struct AnimatedNode {
    const GodotNode* node = nullptr;
    const AnimatedNode* parent = nullptr;  // its parent, or the RemoteTransform that has taken it over
    bool remote = false;
    bool turns_with_parent = true;
    Affine local;
    std::vector<AnimatedProperty> tracks;
    std::optional<PathFollow> follow;  // along its parent's curve, in its parent's space
    std::shared_ptr<const sim::DisabledTimes> disabled_times;
    std::string unplayed_animation;    // the name of an animation of it that does not both loop and autoplay
    std::string unsupported_property;  // a property that the playing one changes, but Helipad cannot

    [[nodiscard]] bool moves() const { return !tracks.empty() || (follow && follow->speed != 0); }
    // Only for a PathFollow node.
    [[nodiscard]] double progress_at(double seconds) const;
    // In the scene's pixels or metres.
    [[nodiscard]] Affine transform_at(double seconds) const;
};

// Where the nodes are at any time: by their transforms, paths, RemoteTransforms and AnimationPlayers.
class SceneAnimator {
public:
    explicit SceneAnimator(ImportContext& context) : context_(context) {}

    // Call these before any query.
    void add_remote_transform(const GodotNode& remote);
    void add_animation_player(const GodotNode& player);

    const AnimatedNode& animated_node(const GodotNode& node) { return make_animated_node(node, 0); }
    Affine initial_transform(const GodotNode& node) { return animated_node(node).transform_at(0); }
    // Whether an animation or a path moves or turns the node or what carries it.
    bool is_moved(const GodotNode& node);
    // A Path node's curve in its own space, or in the world, which adds it to the level. Null if it has none.
    std::shared_ptr<const Path> local_path(const GodotNode& node);
    std::shared_ptr<const Path> world_path(const GodotNode& node);

private:
    AnimatedNode& make_animated_node(const GodotNode& node, std::size_t depth);
    void attach_to_remote(AnimatedNode& animated_node, const GodotNode& remote, std::size_t depth);
    void add_animation(const GodotNode& player, const std::string& name, const GodotObject& animation, bool playing);
    std::shared_ptr<const Path> bake_path(const GodotNode& node, std::optional<Plane> plane,
                                          std::vector<CurvePoint> anchors, double interval);
    std::optional<PathFollow> follow_of(const GodotNode& follower);

    struct NodeAnimations {
        std::vector<AnimatedProperty> tracks;
        std::shared_ptr<const sim::DisabledTimes> disabled_times;
        std::string unplayed_animation, unsupported_property;
    };

    ImportContext& context_;
    std::map<const GodotNode*, const GodotNode*> remotes_;  // by their targets
    std::map<const GodotNode*, NodeAnimations> animations_;
    std::map<const GodotNode*, AnimatedNode> animated_nodes_;
    std::map<const GodotNode*, std::shared_ptr<const Path>> local_paths_, world_paths_;
};

}  // namespace helipad::formats::godot
