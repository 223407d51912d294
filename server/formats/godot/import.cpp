#include "server/formats/godot/import.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/godot/bodies.hpp"
#include "server/formats/godot/models.hpp"
#include "server/formats/godot/players.hpp"
#include "server/formats/godot/scenery.hpp"
#include "server/formats/godot/settings.hpp"

namespace helipad::formats::godot {
namespace {

bool is_content(Role role) {
    return (is_body(role) && role != Role::area) || role == Role::tile_map || role == Role::grid_map ||
           role == Role::csg;
}

bool holds_content(const Node& node) {
    return is_content(role_of(node)) ||
           std::ranges::any_of(node.children, [](const Node* child) { return holds_content(*child); });
}

class Importer {
public:
    Importer(const LevelRequest& request, FileSource& files)
        : context_(request, files), rig_(context_), models_(context_) {}

    Level run() {
        gather(context_.tree.root());
        for (const Node* node : nodes_) {
            if (node->gap == Node::Gap::model) models_.place_nodes(rig_, *node);
            if (role_of(*node) == Role::remote) rig_.add_remote(*node);
            if (role_of(*node) == Role::animation_player) rig_.add_player(*node);
        }
        find_player();

        std::vector<MapLayer> layers;
        for (const Node* node : nodes_)
            if (role_of(*node) == Role::tile_map)
                for (MapLayer& layer : read_map(context_, rig_, *node)) layers.push_back(std::move(layer));
        Clues clues{.nodes = nodes_, .layers = layers, .flat = is_played_in_2d()};
        if (!players_.empty()) {
            clues.player = players_.front();
            clues.player_bounds = bounds_of_player(context_, rig_, *clues.player);
        }
        context_.plane = choose_plane(context_, clues);
        suggest_settings(context_, clues);

        for (MapLayer& layer : layers) add_map_layer(context_, rig_, std::move(layer));
        for (const Node* node : nodes_) add(*node);
        add_players();
        if (has(Space::flat)) context_.level.plane = context_.plane;
        context_.project.depend_on_needed_files();
        return std::move(context_.level);
    }

private:
    void gather(Node& node) {
        const Role role = role_of(node);
        if (role == Role::overlay) {
            if (holds_content(node))
                context_.warn(node, "what is under a Control, CanvasLayer or parallax is no part of the level");
            else
                context_.note(node, "it is only drawn");
        } else if (is_named_player(context_, node)) {
            players_.push_back(&node);
        } else {
            nodes_.push_back(&node);
            if (role == Role::tile_map) add_scene_tiles(context_, node);
            for (Node* child : node.children) gather(*child);
        }
    }

    void find_player() {
        if (const Node* player = players_.empty() ? guess_player(rig_, nodes_) : nullptr) {
            players_.push_back(player);
            std::erase_if(nodes_, [&](const Node* node) { return is_within(*node, *player); });
        }
        if (!players_.empty() && role_of(*players_.front()) == Role::character)
            context_.player_mask = (*players_.front())["collision_mask"];
    }

    [[nodiscard]] bool has(Space space) const {
        const auto counts = [&](const Node* node) {
            const Role role = role_of(*node);
            return space_of(*node) == space && (is_content(role) || role == Role::area || role == Role::path ||
                                                role == Role::marker || node->gap == Node::Gap::model);
        };
        return std::ranges::any_of(nodes_, counts) ||
               std::ranges::any_of(players_, [&](const Node* player) { return space_of(*player) == space; });
    }

    [[nodiscard]] bool is_played_in_2d() const {
        return has(Space::flat) &&
               (!has(Space::spatial) || (!nodes_.empty() && space_of(*nodes_.front()) == Space::flat));
    }

    void add_players() {
        const bool has_markers = !context_.level.spawn_points.empty();
        for (const Node* player : players_) {
            if (player->gap == Node::Gap::missing)
                report_gap(*player);
            else
                context_.note(*player, "it is the game's player, whose place Helipad's characters take");
            if (!has_markers) add_spawn_point(context_, rig_, *player, bounds_of_player(context_, rig_, *player));
        }
    }

    void report_gap(const Node& node) {
        if (node.gap == Node::Gap::placeholder) {
            context_.warn(node, "it is a placeholder for a script to load; turn off Load as Placeholder");
            return;
        }
        const std::filesystem::path file = context_.project.path_of(node.instance);
        if (node.gap == Node::Gap::unreadable)
            fail_at(node, fmt::format("{}: {}", file.string(), context_.project.open(file).problem));
        if (node.gap == Node::Gap::missing)
            context_.warn(node, fmt::format("the scene {} is missing", file.string()));
        else
            context_.warn(node, fmt::format("its scene {} is not in a .tscn file; save it as one", file.string()));
    }

    // Whether something that a body, map or CSG node makes is of any concern to players.
    bool is_in_play(const Node& node) {
        const Role role = role_of(node);
        if (node["metadata/kind"] || node["metadata/climbable"] || role == Role::rigid_body) return true;
        if (context_.request.kind_for(std::string(node.name), source_of(node).place)) return true;
        if (role == Role::area)
            context_.note(node, "an area stops nothing; give it the metadata `climbable` or `kind` to keep it");
        else if (role == Role::character && node["script"] && !rig_.is_driven(node))
            context_.warn(node, "only its script moves it; give it the metadata `kind` to keep it");
        else if (role == Role::csg && !node["use_collision"].flag(false))
            context_.note(node, "its use_collision is off");
        else if (!context_.stops_players(node["collision_layer"]))
            context_.warn(node, "it is on no collision layer that the player collides with");
        else
            return true;
        return false;
    }

    void add_solid(const Node& node) {
        if (!is_in_play(node)) return;
        const Role role = role_of(node);
        const std::size_t skipped = context_.level.skipped.size();
        std::vector<Piece> pieces = role == Role::csg        ? csg_pieces(context_, rig_, node)
                                    : role == Role::grid_map ? grid_map_pieces(context_, rig_, node)
                                                             : body_pieces(context_, rig_, node);
        if (pieces.empty() && skipped == context_.level.skipped.size())
            context_.warn(node, "it has no collision shapes");
        if (node["constant_linear_velocity"] || node["constant_angular_velocity"])
            context_.warn(node, "its constant velocity is left out, so it is no conveyor");
        if (node.parent != nullptr && !rig_.knows_place(*node.parent))
            context_.warn(node, fmt::format("it may be misplaced, since its parent {} is in no scene that was read",
                                            node.parent->name));
        add_entity(context_, rig_, node, std::move(pieces));
    }

    void add_marker(const Node& marker) {
        if (has_camera(marker, 2)) {
            context_.note(marker, "a marker that holds a camera is no spawn point");
            return;
        }
        if (!marks_a_start(marker, !players_.empty())) {
            context_.note(marker, "its name suggests that it is no start for players; call it \"Spawn\" if it is one");
            return;
        }
        for (const Node* above = marker.parent; above != nullptr; above = above->parent) {
            if (role_of(*above) != Role::character && role_of(*above) != Role::rigid_body) continue;
            context_.note(marker, "a marker on a character or a rigid body is no spawn point");
            return;
        }
        add_spawn_point(context_, rig_, marker);
    }

    void add_path(const Node& node) {
        if (!rig_.world_path(node)) context_.note(node, "it has no curve");
    }

    void add(const Node& node) {
        if (node.gap == Node::Gap::model)
            add_entity(context_, rig_, node, models_.pieces(rig_, node));
        else if (node.gap != Node::Gap::none)
            report_gap(node);
        const Role role = role_of(node);
        const Role above = node.parent != nullptr ? role_of(*node.parent) : Role::group;
        if (is_body(role) || role == Role::grid_map || (role == Role::csg && above != Role::csg))
            add_solid(node);
        else if (role == Role::marker)
            add_marker(node);
        else if (role == Role::path)
            add_path(node);
        else if (role == Role::collider && !is_body(above))
            context_.warn(node, "its parent is no body that Helipad knows");
        else if (node.type.find("Joint") != std::string_view::npos || node.type == "SoftBody3D")
            context_.warn(node, fmt::format("Helipad has no {}", node.type));
        else if (role == Role::other)
            context_.note(node, fmt::format("{} nodes have no part in the physics", node.type));
    }

    Context context_;
    Rig rig_;
    Models models_;
    std::vector<const Node*> nodes_;  // in the scene's order, without overlays and players
    std::vector<const Node*> players_;
};

}  // namespace
}  // namespace helipad::formats::godot

namespace helipad::formats {

Level import_godot(const LevelRequest& request, FileSource& files) {
    return godot::Importer(request, files).run();
}

}  // namespace helipad::formats
