#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/formats/godot/pieces.hpp"
#include "server/formats/godot/rig.hpp"

namespace helipad::formats::godot {

// What Godot would make of instanced glTF files. Each is read once.
class Models {
public:
    explicit Models(Context& context) : context_(context) {}

    // Tells the rig where the model's own nodes are, for the bodies that a scene hangs on them.
    void place_nodes(Rig& rig, const Node& instance);
    // The colliders that the names of its meshes ask for.
    std::vector<Piece> pieces(Rig& rig, const Node& instance);

private:
    struct Model {
        std::map<std::string, Affine> nodes;  // relative to their parents, by Godot's names for them
        std::vector<PlacedShape> colliders;
        std::string problem;
        bool reported = false;
    };

    Model& model_of(const Node& instance);
    void read(const std::filesystem::path& file, Model& model);
    static void place_children(Rig& rig, const Model& model, const Node& parent);

    Context& context_;
    std::map<std::filesystem::path, Model> models_;
};

}  // namespace helipad::formats::godot
