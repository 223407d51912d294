#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "server/base/file_source.hpp"
#include "server/formats/import/godot/scene/properties.hpp"

// The scene that Godot makes of a model when it imports it.
namespace helipad::formats::godot {

// The property of a shape that Helipad cannot make, which says why.
inline constexpr std::string_view unsupported_property = "_unsupported";
// The tag of a node that has no collider below it. It joins the tree only if a scene refers to it.
inline constexpr std::string_view drawn_node_tag = "drawn_node";

bool is_model(const std::filesystem::path& file);

struct ModelScene {
    std::vector<FileSection> sections;
    bool is_exact = true;
};

// `settings` are the [params] of its .import file. Throws InputError.
ModelScene convert_gltf(const std::filesystem::path& file, const GodotObject& settings, FileSource& files,
                        std::size_t& parsed_bytes);

}  // namespace helipad::formats::godot
