#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "server/formats/godot/pieces.hpp"
#include "server/formats/godot/rig.hpp"

// The 3D nodes that collide without being bodies.
namespace helipad::formats::godot {

// A CSG node with those below it, if they are only added together.
std::vector<Piece> csg_pieces(Context& context, Rig& rig, const Node& root);
std::vector<Piece> grid_map_pieces(Context& context, Rig& rig, const Node& grid);

// The colliders that Godot would make for instanced models. Each file is read once.
class Models {
public:
    std::vector<Piece> pieces(Context& context, Rig& rig, const Node& instance);

private:
    struct Model {
        std::vector<PlacedShape> colliders;
        std::string problem;
    };
    static Model read(Context& context, const std::filesystem::path& file);

    std::map<std::filesystem::path, Model> models_;
};

}  // namespace helipad::formats::godot
