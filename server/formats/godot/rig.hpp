#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/formats/godot/channel.hpp"
#include "server/formats/godot/classes.hpp"
#include "server/formats/godot/context.hpp"

namespace helipad::formats::godot {

// An animation's hold on one property of a node.
struct Drive {
    enum class Property : std::uint8_t { position, global_position, rotation, progress };

    Property property = Property::position;
    int axis = -1;      // the one that it sets, or all
    double factor = 1;  // to radians, or to a distance along the path
    Channel channel;
};

// One node on the way from the scene's root to something that is placed.
struct Joint {
    const Node* node = nullptr;
    const Joint* carrier = nullptr;  // its parent, or the RemoteTransform that has taken it over
    bool remote = false;
    bool turns_with_carrier = true;
    Affine local;
    std::vector<Drive> drives;
    std::optional<Follow> follow;  // along its parent's curve, in its parent's space
    std::string idle;              // the name of an animation of it that does not both loop and autoplay
    std::string unplayable;        // a property that the playing one changes, but Helipad cannot

    [[nodiscard]] bool moves() const { return !drives.empty() || (follow && follow->speed != 0); }
    // A follower's.
    [[nodiscard]] double progress_at(double seconds) const;
    // In the scene's pixels or metres. Without `turning`, every rotation stays as it is at the start.
    [[nodiscard]] Affine at(double seconds, bool turning = true) const;
};

// Where the nodes are at any time: by their transforms, paths, RemoteTransforms and AnimationPlayers.
class Rig {
public:
    explicit Rig(Context& context) : context_(context) {}

    // All of these come before the first question.
    void add_remote(const Node& remote);
    void add_player(const Node& player);
    // For a node that is defined in a model.
    void place(const Node& node, const Affine& local) { placed_[&node] = local; }

    [[nodiscard]] bool knows_place(const Node& node) const {
        return !node.presumed || node["transform"] || placed_.contains(&node);
    }

    const Joint& joint(const Node& node) { return make_joint(node, 0); }
    Affine rest(const Node& node) { return joint(node).at(0); }
    // Whether an animation or a path moves or turns the node or what carries it.
    bool is_driven(const Node& node);
    // A Path node's curve in its own space, or in the world, which adds it to the level. Null if it has none.
    std::shared_ptr<const Path> local_path(const Node& node);
    std::shared_ptr<const Path> world_path(const Node& node);

private:
    Joint& make_joint(const Node& node, std::size_t depth);
    void attach_to_remote(Joint& joint, const Node& remote, std::size_t depth);
    void add_animation(const Node& player, const std::string& name, const Properties& animation, bool playing);
    std::shared_ptr<const Path> baked(const Node& node, std::optional<Plane> plane, std::vector<Anchor> anchors,
                                      double interval);
    std::optional<Follow> follow_of(const Node& follower);

    struct Animated {
        std::vector<Drive> drives;
        std::string idle, unplayable;
    };

    Context& context_;
    std::map<const Node*, const Node*> remotes_;  // by their targets
    std::map<const Node*, Animated> animated_;
    std::map<const Node*, Affine> placed_;
    std::map<const Node*, Joint> joints_;
    std::map<const Node*, std::shared_ptr<const Path>> local_paths_, world_paths_;
};

}  // namespace helipad::formats::godot
