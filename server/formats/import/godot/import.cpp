#include "server/formats/import/godot/import.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/import/godot/default_settings.hpp"
#include "server/formats/import/godot/nodes/bodies.hpp"
#include "server/formats/import/godot/nodes/csg_and_grid_maps.hpp"
#include "server/formats/import/godot/nodes/model_cache.hpp"
#include "server/formats/import/godot/nodes/players.hpp"

namespace helipad::formats::godot {
namespace {

bool is_content(NodeRole role) {
    return (is_body(role) && role != NodeRole::area) || role == NodeRole::tile_map || role == NodeRole::grid_map ||
           role == NodeRole::csg;
}

bool holds_content(const GodotNode& node) {
    return is_content(role_of(node)) ||
           std::ranges::any_of(node.children, [](const GodotNode* child) { return holds_content(*child); });
}

class SceneImporter {
public:
    SceneImporter(const ImportRequest& request, FileSource& files)
        : context_(request, files), animator_(context_), models_(context_) {}

    ImportedLevel run() {
        gather(context_.tree.root());
        for (const GodotNode* node : nodes_) {
            if (node->unread == GodotNode::UnreadInstance::model) models_.place_nodes(animator_, *node);
            if (role_of(*node) == NodeRole::remote_transform) animator_.add_remote_transform(*node);
            if (role_of(*node) == NodeRole::animation_player) animator_.add_animation_player(*node);
        }
        find_player();

        std::vector<TileMapLayer> layers;
        for (const GodotNode* node : nodes_)
            if (role_of(*node) == NodeRole::tile_map)
                for (TileMapLayer& layer : read_tile_map(context_, animator_, *node))
                    layers.push_back(std::move(layer));
        SceneHints hints{.nodes = nodes_, .layers = layers, .is_2d = is_played_in_2d()};
        if (!players_.empty()) {
            hints.player = players_.front();
            hints.player_bounds = bounds_of_player(context_, animator_, *hints.player);
        }
        context_.plane = choose_plane(context_, hints);
        set_default_settings(context_, hints);

        for (TileMapLayer& layer : layers) add_tile_map_layer(context_, animator_, std::move(layer));
        for (const GodotNode* node : nodes_) add(*node);
        add_players();
        if (has_content_in(NodeSpace::two_d)) context_.level.plane = context_.plane;
        context_.project.report_dependencies();
        return std::move(context_.level);
    }

private:
    void gather(GodotNode& node) {
        const NodeRole role = role_of(node);
        if (role == NodeRole::overlay) {
            if (holds_content(node))
                context_.warn(node, "what is under a Control, CanvasLayer or parallax is no part of the level");
            else
                context_.note(node, "it is only drawn");
        } else if (is_named_player(context_, node)) {
            players_.push_back(&node);
        } else {
            nodes_.push_back(&node);
            if (role == NodeRole::tile_map) add_scene_tiles(context_, node);
            for (GodotNode* child : node.children) gather(*child);
        }
    }

    void find_player() {
        if (const GodotNode* player = players_.empty() ? guess_player(animator_, nodes_) : nullptr) {
            players_.push_back(player);
            std::erase_if(nodes_, [&](const GodotNode* node) { return is_in_subtree(*node, *player); });
        }
        if (!players_.empty() && role_of(*players_.front()) == NodeRole::character)
            context_.player_mask = (*players_.front())["collision_mask"];
    }

    [[nodiscard]] bool has_content_in(NodeSpace space) const {
        const auto counts = [&](const GodotNode* node) {
            const NodeRole role = role_of(*node);
            return space_of(*node) == space &&
                   (is_content(role) || role == NodeRole::area || role == NodeRole::path || role == NodeRole::marker ||
                    node->unread == GodotNode::UnreadInstance::model);
        };
        return std::ranges::any_of(nodes_, counts) ||
               std::ranges::any_of(players_, [&](const GodotNode* player) { return space_of(*player) == space; });
    }

    [[nodiscard]] bool is_played_in_2d() const {
        return has_content_in(NodeSpace::two_d) && (!has_content_in(NodeSpace::three_d) ||
                                                    (!nodes_.empty() && space_of(*nodes_.front()) == NodeSpace::two_d));
    }

    void add_players() {
        const bool has_markers = !context_.level.spawn_points.empty();
        for (const GodotNode* player : players_) {
            if (player->unread == GodotNode::UnreadInstance::missing)
                report_unread_instance(*player);
            else
                context_.note(*player, "it is the game's player, whose place Helipad's characters take");
            if (!has_markers)
                add_spawn_point(context_, animator_, *player, bounds_of_player(context_, animator_, *player));
        }
    }

    void report_unread_instance(const GodotNode& node) {
        if (node.unread == GodotNode::UnreadInstance::placeholder) {
            context_.warn(node, "it is a placeholder for a script to load; turn off Load as Placeholder");
            return;
        }
        const std::filesystem::path file = context_.project.path_of(node.instance);
        if (node.unread == GodotNode::UnreadInstance::unreadable)
            fail_at(node, fmt::format("{}: {}", file.string(), context_.project.open(file).error));
        if (node.unread == GodotNode::UnreadInstance::missing)
            context_.warn(node, fmt::format("the scene {} is missing", file.string()));
        else
            context_.warn(node, fmt::format("its scene {} is not in a .tscn file; save it as one", file.string()));
    }

    // Whether something that a body, map or CSG node makes is of any concern to players.
    bool affects_gameplay(const GodotNode& node) {
        const NodeRole role = role_of(node);
        if (node["metadata/kind"] || node["metadata/climbable"] || role == NodeRole::rigid_body) return true;
        if (context_.request.kind_for(std::string(node.name), source_of(node).place)) return true;
        if (role == NodeRole::area)
            context_.note(node, "an area stops nothing; give it the metadata `climbable` or `kind` to keep it");
        else if (role == NodeRole::character && has_script(node) && !animator_.is_moved(node))
            context_.warn(node, "only its script moves it; give it the metadata `kind` to keep it");
        else if (role == NodeRole::csg && !node["use_collision"].boolean(false))
            context_.note(node, "its use_collision is off");
        else if (!context_.collides_with_player(node["collision_layer"]))
            context_.warn(node, "it is on no collision layer that the player collides with");
        else
            return true;
        return false;
    }

    void add_solid(const GodotNode& node) {
        if (!affects_gameplay(node)) return;
        const NodeRole role = role_of(node);
        const std::size_t skipped = context_.level.skipped.size();
        std::vector<Collider> colliders = role == NodeRole::csg        ? csg_colliders(context_, animator_, node)
                                          : role == NodeRole::grid_map ? grid_map_colliders(context_, animator_, node)
                                                                       : body_colliders(context_, animator_, node);
        if (colliders.empty() && skipped == context_.level.skipped.size())
            context_.warn(node, "it has no collision shapes");
        if (node["constant_linear_velocity"] || node["constant_angular_velocity"])
            context_.warn(node, "its constant velocity is left out, so it is no conveyor");
        if (node.parent != nullptr && !animator_.has_known_transform(*node.parent))
            context_.warn(node, fmt::format("it may be misplaced, since its parent {} is in no scene that was read",
                                            node.parent->name));
        add_entity(context_, animator_, node, std::move(colliders));
    }

    void add_marker(const GodotNode& marker) {
        if (has_camera(marker, 2)) {
            context_.note(marker, "a marker that holds a camera is no spawn point");
            return;
        }
        if (!is_spawn_marker(marker, !players_.empty())) {
            context_.note(marker, "its name suggests that it is no start for players; call it \"Spawn\" if it is one");
            return;
        }
        for (const GodotNode* above = marker.parent; above != nullptr; above = above->parent) {
            if (role_of(*above) != NodeRole::character && role_of(*above) != NodeRole::rigid_body) continue;
            context_.note(marker, "a marker on a character or a rigid body is no spawn point");
            return;
        }
        add_spawn_point(context_, animator_, marker);
    }

    void add_path(const GodotNode& node) {
        if (!animator_.world_path(node)) context_.note(node, "it has no curve");
    }

    void add(const GodotNode& node) {
        if (node.unread == GodotNode::UnreadInstance::model)
            add_entity(context_, animator_, node, models_.colliders_of(animator_, node));
        else if (node.unread != GodotNode::UnreadInstance::none)
            report_unread_instance(node);
        const NodeRole role = role_of(node);
        const NodeRole above = node.parent != nullptr ? role_of(*node.parent) : NodeRole::group;
        if (is_body(role) || role == NodeRole::grid_map || (role == NodeRole::csg && above != NodeRole::csg))
            add_solid(node);
        else if (role == NodeRole::marker)
            add_marker(node);
        else if (role == NodeRole::path)
            add_path(node);
        else if (role == NodeRole::collider && !is_body(above))
            context_.warn(node, "its parent is no body that Helipad knows");
        else if (node.type.find("Joint") != std::string_view::npos || node.type == "SoftBody3D")
            context_.warn(node, fmt::format("Helipad has no {}", node.type));
        else if (role == NodeRole::other)
            context_.note(node, fmt::format("{} nodes have no part in the physics", node.type));
    }

    ImportContext context_;
    SceneAnimator animator_;
    ModelCache models_;
    std::vector<const GodotNode*> nodes_;  // in the scene's order, without overlays and players
    std::vector<const GodotNode*> players_;
};

}  // namespace
}  // namespace helipad::formats::godot

namespace helipad::formats {

ImportedLevel import_godot(const ImportRequest& request, FileSource& files) {
    return godot::SceneImporter(request, files).run();
}

}  // namespace helipad::formats
