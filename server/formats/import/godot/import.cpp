#include "server/formats/import/godot/import.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/import/godot/default_settings.hpp"
#include "server/formats/import/godot/nodes/bodies.hpp"
#include "server/formats/import/godot/nodes/body_properties.hpp"
#include "server/formats/import/godot/nodes/csg_and_grid_maps.hpp"
#include "server/formats/import/godot/nodes/joints.hpp"
#include "server/formats/import/godot/nodes/models.hpp"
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

bool is_solid(const GodotNode& node) {
    const NodeRole role = role_of(node);
    return is_body(role) || role == NodeRole::grid_map ||
           (role == NodeRole::csg && (node.parent == nullptr || role_of(*node.parent) != NodeRole::csg));
}

bool is_too_far(const Collider& collider) {
    constexpr double reach = 50'000;
    return !encloses(expanded(Bounds{}, reach), bounds_of(collider.placed.shape, collider.placed.pose));
}

bool is_on_moving_body(const GodotNode& node) {
    for (const GodotNode* above = node.parent; above != nullptr; above = above->parent)
        if (role_of(*above) == NodeRole::character || role_of(*above) == NodeRole::rigid_body) return true;
    return false;
}

class SceneImporter {
public:
    SceneImporter(const ImportRequest& request, FileSource& files) : context_(request, files), animator_(context_) {}

    ImportedLevel run() {
        gather(context_.tree.root());
        for (const GodotNode* node : nodes_) {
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
        if (hints.is_2d && context_.plane.kind == PlaneKind::floor) context_.layers.add_ground();
        for (const GodotNode* node : nodes_)
            if (is_solid(*node) && role_of(*node) != NodeRole::area)
                context_.layers.add_body(*node, is_dynamic_body(*node));
        for (const GodotNode* node : nodes_) add(*node);
        for (const GodotNode* node : nodes_)
            if (role_of(*node) == NodeRole::joint) add_joint(context_, animator_, *node);
        add_players();
        if (has_content_in(NodeSpace::two_d)) context_.level.plane = context_.plane;
        context_.project.report_dependencies();
        return std::move(context_.level);
    }

private:
    // A name stands only for what becomes an entity, and any other node is known only by its path.
    [[nodiscard]] bool is_skipped(const GodotNode& node) const {
        const bool by_metadata =
            node["metadata/skip"].is(Variant::Type::boolean) && node["metadata/skip"].boolean(false);
        const Selections<bool>& skips = context_.request.skips;
        const NodeRole role = role_of(node);
        if (skips.empty() || (node.parent == nullptr && !is_solid(node))) return by_metadata;
        const SourceLocation source = source_of(node);
        if (is_solid(node) || role == NodeRole::joint || node.instance || node.type == "SoftBody3D")
            return selected(skips, node.name, source).value_or(by_metadata);
        const auto found = std::ranges::find(skips, source.place, &Selections<bool>::value_type::first);
        return found != skips.end() ? found->second : by_metadata;
    }

    // A body takes only its shapes along, and anything else all that is below it.
    void leave_out(GodotNode& node) {
        context_.left_out.insert(&node);
        context_.note(node, "`skip` leaves it out");
        if (is_solid(node) || is_model_root(node) || role_of(node) == NodeRole::csg) gather_attached(node);
    }

    void gather_attached(GodotNode& node) {
        for (GodotNode* child : node.children) {
            const NodeRole role = role_of(*child);
            const bool is_own = role == NodeRole::collider || (role == NodeRole::csg && !is_solid(*child)) ||
                                (is_from_model(*child) && !is_model_root(*child));
            is_own ? gather_attached(*child) : gather(*child);
        }
    }

    void gather(GodotNode& node) {
        const NodeRole role = role_of(node);
        if (is_skipped(node)) {
            leave_out(node);
        } else if (role == NodeRole::overlay) {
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
        if (players_.empty()) return;
        const GodotNode& body = body_of_player(*players_.front());
        if (role_of(body) == NodeRole::character || role_of(body) == NodeRole::rigid_body)
            context_.layers.set_player(body);
    }

    [[nodiscard]] bool has_content_in(NodeSpace space) const {
        const auto counts = [&](const GodotNode* node) {
            const NodeRole role = role_of(*node);
            return space_of(*node) == space &&
                   (is_content(role) || role == NodeRole::area || role == NodeRole::path || role == NodeRole::marker ||
                    is_model_root(*node) || node->unread == GodotNode::UnreadInstance::model);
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
        if (node.unread == GodotNode::UnreadInstance::model) return report_unread_model(context_, node);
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
            context_.warn(node,
                          fmt::format("its scene {} is not in a .tscn or .scn file; save it as one", file.string()));
    }

    // Whether something that a body, map or CSG node makes is of any concern to players.
    bool affects_gameplay(const GodotNode& node) {
        const NodeRole role = role_of(node);
        if (has_assigned_kind(context_, node)) return true;
        if (is_body(role) && !is_processed(node) && node["disable_mode"].integer(0) == 0)
            context_.note(node, "its process_mode is Disabled");
        else if (role == NodeRole::area && is_on_moving_body(node))
            context_.note(node, "an area on a character or a rigid body is no trigger");
        else if (role == NodeRole::area && !node["monitoring"].boolean(true) && !node["monitorable"].boolean(true))
            context_.note(node, "it is neither monitoring nor monitorable");
        else if (role == NodeRole::character && has_script(node) && !animator_.is_moved(node))
            context_.warn(node, "only its script moves it; give it the metadata `kind` to keep it");
        else if (role == NodeRole::csg && !node["use_collision"].boolean(false))
            context_.note(node, "its use_collision is off");
        else if (role != NodeRole::area && !is_dynamic_body(node) &&
                 !context_.layers.stops_player(node["collision_layer"]) &&
                 !context_.layers.stops_bodies(node["collision_layer"]))
            context_.note(node, "it is on no collision layer that the player or a rigid body collides with");
        else
            return true;
        return false;
    }

    void add_solid(const GodotNode& node) {
        if (!affects_gameplay(node)) return;
        report_unread_properties(context_, node);
        const NodeRole role = role_of(node);
        std::vector<SkippedItem>& skipped = context_.level.skipped;
        const std::size_t before = skipped.size();
        std::vector<Collider> colliders = role == NodeRole::csg        ? csg_colliders(context_, animator_, node)
                                          : role == NodeRole::grid_map ? grid_map_colliders(context_, animator_, node)
                                                                       : body_colliders(context_, animator_, node);
        const bool is_unasked = role == NodeRole::area && !has_assigned_kind(context_, node);
        if (is_unasked && std::erase_if(colliders, is_too_far) > 0) context_.note(node, "it reaches beyond any world");
        if (colliders.empty() && before == skipped.size()) context_.warn(node, "it has no collision shapes");
        if (node.parent != nullptr && node.parent->implicit && !(*node.parent)["transform"])
            context_.warn(node, fmt::format("it may be misplaced, since its parent {} is in no scene that was read",
                                            node.parent->name));
        add_entity(context_, animator_, node, std::move(colliders));
        // Nobody has asked for this trigger, and it stops nothing.
        if (is_unasked)
            for (SkippedItem& item : std::span(skipped).subspan(before)) item.warning = item.collides = false;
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
        if (is_on_moving_body(marker)) {
            context_.note(marker, "a marker on a character or a rigid body is no spawn point");
            return;
        }
        add_spawn_point(context_, animator_, marker);
    }

    void add_path(const GodotNode& node) {
        if (!animator_.world_path(node)) context_.note(node, "it has no curve");
    }

    void add(const GodotNode& node) {
        if (node.unread != GodotNode::UnreadInstance::none) report_unread_instance(node);
        if (merged_.contains(&node)) return;
        const NodeRole role = role_of(node);
        const NodeRole above = node.parent != nullptr ? role_of(*node.parent) : NodeRole::group;
        if (is_solid(node))
            add_solid(node);
        else if (is_model_root(node))
            std::ranges::copy(add_model(context_, animator_, node), std::inserter(merged_, merged_.end()));
        else if (role == NodeRole::marker)
            add_marker(node);
        else if (role == NodeRole::path)
            add_path(node);
        else if (role == NodeRole::collider && !is_body(above))
            context_.warn(node, "its parent is no body that Helipad knows");
        else if (node.type == "SoftBody3D")
            context_.refuse(node, "it is a soft body");
        else if (node.type == "VehicleWheel3D")
            context_.warn(node, "Helipad has no wheels; give its body the controller helipad:car");
        else if (role == NodeRole::other && !is_from_model(node))
            context_.note(node, fmt::format("{} nodes have no part in the physics", node.type));
    }

    ImportContext context_;
    SceneAnimator animator_;
    std::set<const GodotNode*> merged_;    // into their models' entities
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
