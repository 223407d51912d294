#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "server/formats/godot/transform.hpp"
#include "server/formats/godot/tree.hpp"

namespace helipad::formats::godot {

// What the stages of one import share.
struct Context {
    Context(const LevelRequest& level_request, FileSource& files);

    // Lists something that is left out: as a warning if it would have mattered to play.
    void note(const Node& node, std::string why);
    void warn(const Node& node, std::string why);
    // Counts towards max_expanded_bytes, and throws InputError beyond it.
    void spend(const Node& node, std::size_t bytes);
    // The resource in a node's property. Warns if its file is missing.
    std::optional<Properties> resource(const Node& node, Field reference);
    // From the scene's pixels or metres to the world.
    [[nodiscard]] Affine to_world(const Node& node) const;
    // Whether what has this `collision_layer` is in the player's way.
    [[nodiscard]] bool stops_players(Field collision_layer) const;

    const LevelRequest& request;
    Level level;
    Project project;
    Tree tree;
    Plane plane;
    Field player_mask;

private:
    std::size_t spent_ = 0;
    std::set<std::pair<const Node*, const Value*>> missed_;
};

}  // namespace helipad::formats::godot
