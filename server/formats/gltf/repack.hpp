#pragma once

#include <cstddef>
#include <string>

#include <nlohmann/json.hpp>

#include "server/formats/gltf/asset.hpp"

namespace helipad::formats::gltf {

// 0 for points and lines.
std::size_t triangle_count(const Asset& asset, const nlohmann::json& primitive);

// Builds the .glb that assimp is given: the positions and indices of some primitives, with every range checked, and
// nothing else. So assimp opens no file, and meets no image, skin or hierarchy.
class Repacker {
public:
    explicit Repacker(Asset& asset);

    // It must have triangles. Throws InputError.
    void add(const nlohmann::json& primitive);
    // Its one root node has a mesh for each primitive, in order.
    std::string finish() &&;

private:
    std::size_t add_accessor(const nlohmann::json& accessor, std::size_t element_size);
    nlohmann::json sparse_part(const nlohmann::json& sparse, std::size_t count, std::size_t element_size);
    nlohmann::json span_of(const nlohmann::json& holder, std::size_t count, std::size_t element_size);

    Asset& asset_;
    nlohmann::json root_;
    std::string binary_;
    std::size_t elements_ = 0;
};

}  // namespace helipad::formats::gltf
