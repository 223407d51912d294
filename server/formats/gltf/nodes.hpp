#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "server/formats/gltf/asset.hpp"
#include "server/formats/gltf/geometry.hpp"
#include "server/formats/level/level.hpp"

namespace helipad::formats::gltf {

// What the end of a node's name asks for, as in Godot.
enum class Suffix : std::uint8_t { none, mesh, convex, rigid, ignored };

struct Node {
    const nlohmann::json* element = nullptr;
    Source source;
    std::string name;  // without its suffix
    Suffix suffix = Suffix::none;
    std::optional<std::size_t> parent;
    Affine world;
    nlohmann::json keys;
};

// An object, whatever the `extras` of the element are.
nlohmann::json keys_in(const nlohmann::json& element);

// Null if the asset has none.
const nlohmann::json& chosen_scene(const Asset& asset);

// The nodes of the chosen scene, each before its children, but for those under an ignored one. Throws InputError.
std::vector<Node> scene_nodes(const Asset& asset, const Affine& placement);

}  // namespace helipad::formats::gltf
