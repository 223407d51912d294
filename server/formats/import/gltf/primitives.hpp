#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "core/math/shape.hpp"
#include "server/formats/import/gltf/asset.hpp"

namespace helipad::formats::gltf {

// 0 for points and lines.
std::size_t triangle_count(const GltfAsset& asset, const nlohmann::json& primitive);

// Reads the positions and indices of primitives. A model library would read every mesh and buffer of the file first,
// whereas the limits must be checked before anything is allocated, and count only what collides.
class PrimitiveReader {
public:
    explicit PrimitiveReader(GltfAsset& asset);

    // The primitive must have triangles. Nothing if one of its indices is past its vertices. Throws InputError.
    std::optional<Mesh> read(const nlohmann::json& primitive);

private:
    std::string read_accessor(const nlohmann::json& accessor, std::size_t element_size);
    void apply_sparse(const nlohmann::json& sparse, std::string& elements, std::size_t element_size);
    std::string read_elements(const nlohmann::json& holder, std::size_t count, std::size_t element_size);

    GltfAsset& asset_;
    std::size_t primitives_ = 0, elements_ = 0;
};

}  // namespace helipad::formats::gltf
