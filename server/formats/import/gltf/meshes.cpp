#include "server/formats/import/gltf/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "server/formats/import/gltf/geometry.hpp"
#include "server/formats/import/gltf/limits.hpp"
#include "server/formats/import/gltf/primitives.hpp"

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

// glTF's factors are linear, and a world's colours sRGB.
std::optional<std::uint32_t> base_color(const GltfAsset& asset, const json& primitive) {
    if (!primitive.contains("material")) return std::nullopt;
    const json& surface = member(asset.item("materials", primitive["material"]), "pbrMetallicRoughness");
    const std::span<const json> factor = list_of(surface, "baseColorFactor");
    if (factor.size() < 3) return std::nullopt;
    std::uint32_t color = 0;
    for (const json& channel : factor.first(3)) {
        const double linear = channel.is_number() ? std::clamp(channel.get<double>(), 0.0, 1.0) : 1;
        const double shown = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
        color = color << 8U | static_cast<std::uint32_t>(std::lround(shown * 255));
    }
    // White only lets a texture through.
    if (color == 0xffffff && surface.contains("baseColorTexture")) return std::nullopt;
    return color;
}

struct PrimitiveRef {
    const json* primitive;
    std::size_t mesh;
};

std::vector<PrimitiveRef> collect_primitives(const GltfAsset& asset, std::span<const std::size_t> uses,
                                             std::map<std::size_t, DecodedMesh>& models) {
    std::map<std::size_t, std::size_t> times_used;
    for (const std::size_t index : uses) ++times_used[index];
    std::vector<PrimitiveRef> wanted;
    std::size_t total = 0;
    for (const auto& [index, times] : times_used) {
        DecodedMesh& model = models[index];
        std::size_t largest = 0;
        for (const json& primitive : asset.checked_list(asset.item("meshes", index), "primitives")) {
            const std::size_t triangles = triangle_count(asset, primitive);
            total += triangles * times;
            if (total > max_triangles)
                asset.fail(
                    fmt::format("its nodes show more than the limit of {} triangles; export simpler meshes "
                                "for collision",
                                max_triangles));
            if (triangles == 0) model.has_lines = true;
            if (triangles > 0) wanted.push_back({&primitive, index});
            if (triangles > largest) model.color = base_color(asset, primitive);
            largest = std::max(largest, triangles);
        }
    }
    return wanted;
}

}  // namespace

std::map<std::size_t, DecodedMesh> read_meshes(GltfAsset& asset, std::span<const std::size_t> uses) {
    std::map<std::size_t, DecodedMesh> models;
    const std::vector<PrimitiveRef> wanted = collect_primitives(asset, uses, models);
    if (wanted.empty()) return models;
    PrimitiveReader reader(asset);
    for (const auto& [primitive, index] : wanted) {
        const std::optional<Mesh> mesh = reader.read(*primitive);
        if (!mesh) asset.fail_invalid(fmt::format("meshes[{}] has an index past its vertices", index));
        append_transformed(models[index].mesh, *mesh, {});
    }
    return models;
}

}  // namespace helipad::formats::gltf
