#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "server/formats/import/gltf/asset.hpp"
#include "server/formats/import/gltf/geometry.hpp"
#include "server/formats/import/level/level.hpp"

namespace helipad::formats::gltf {

// What the end of a node's name asks for, as in Godot.
enum class NameSuffix : std::uint8_t { none, mesh, mesh_only, convex, convex_only, rigid, vehicle, ignored };

// Removes the suffix from the name.
NameSuffix take_suffix(std::string& name);
// What the name of the node's mesh asks for.
NameSuffix mesh_suffix(const GltfAsset& asset, const nlohmann::json& node);

struct GltfNode {
    const nlohmann::json* element = nullptr;
    std::size_t index = 0;  // in the asset
    SourceLocation source;
    std::string name;  // without its suffix
    NameSuffix suffix = NameSuffix::none;
    std::optional<std::size_t> parent;
    Affine local, world;
    nlohmann::json keys;
};

// The element's `extras`, always as an object.
nlohmann::json extras_of(const nlohmann::json& element);

// Null if the asset has none.
const nlohmann::json& default_scene(const GltfAsset& asset);

// The nodes of the chosen scene, each before its children, except those under an ignored node. Throws InputError.
std::vector<GltfNode> scene_nodes(const GltfAsset& asset, const Affine& placement);

}  // namespace helipad::formats::gltf
