#include "server/formats/import/gltf/primitives.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "core/base/little_endian.hpp"
#include "server/formats/import/gltf/limits.hpp"
#include "server/formats/import/level/editor_file.hpp"

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

constexpr std::size_t triangle_list = 4;
constexpr std::size_t triangle_strip = 5;
constexpr std::size_t triangle_fan = 6;
constexpr std::size_t float_type = 5126;
constexpr std::size_t position_size = 3 * sizeof(float);

std::size_t index_size(const GltfAsset& asset, const json& holder) {
    const std::size_t type = asset.unsigned_member(holder, "componentType");
    if (type != 5121 && type != 5123 && type != 5125) asset.fail_invalid("its indices are not unsigned whole numbers");
    return type == 5125 ? 4 : (type - 5119) / 2;
}

const json& position_index(const json& primitive) {
    return member(member(primitive, "attributes"), "POSITION");
}

[[noreturn]] void fail_compressed(const GltfAsset& asset, std::string_view how) {
    asset.fail(
        fmt::format("its meshes are compressed with {}, which cannot be read; export it without mesh "
                    "compression",
                    how));
}

// A compressed file may carry plain data too, and then does not require its extension.
void check_uncompressed(const GltfAsset& asset) {
    for (const json& extension : list_of(asset.root(), "extensionsRequired")) {
        if (extension == "KHR_draco_mesh_compression") fail_compressed(asset, "Draco");
        if (extension == "EXT_meshopt_compression" || extension == "KHR_meshopt_compression")
            fail_compressed(asset, "meshopt");
    }
}

std::size_t index_at(std::string_view indices, std::size_t place, std::size_t size) {
    return uint32_at(std::string(indices.substr(place * size, size)).append(3, '\0'), 0);
}

Vec3 position_at(std::string_view positions, std::size_t vertex) {
    const auto component = [&](std::size_t axis) {
        return std::bit_cast<float>(uint32_at(positions, vertex * position_size + axis * sizeof(float)));
    };
    return {component(0), component(1), component(2)};
}

// Where a triangle's corners are among the indices. Every other one of a strip is turned, so that all face one way.
std::array<std::size_t, 3> corners_of(std::size_t triangle, std::size_t mode) {
    if (mode == triangle_strip) return {triangle + triangle % 2, triangle + 1 - triangle % 2, triangle + 2};
    if (mode == triangle_fan) return {0, triangle + 1, triangle + 2};
    return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
}

}  // namespace

std::size_t triangle_count(const GltfAsset& asset, const json& primitive) {
    const std::size_t mode = asset.unsigned_member(primitive, "mode", triangle_list);
    if (mode > triangle_fan) asset.fail_invalid(fmt::format("{} is no mode of a primitive", mode));
    if (mode < triangle_list || position_index(primitive).is_null()) return 0;
    const json& corners = primitive.contains("indices") ? primitive["indices"] : position_index(primitive);
    const std::size_t count = asset.unsigned_member(asset.item("accessors", corners), "count");
    if (count < 3) return 0;
    return mode == triangle_list ? count / 3 : count - 2;
}

PrimitiveReader::PrimitiveReader(GltfAsset& asset) : asset_(asset) {
    check_uncompressed(asset);
}

std::optional<Mesh> PrimitiveReader::read(const json& primitive) {
    const json& accessor = asset_.item("accessors", position_index(primitive));
    if (!accessor.contains("bufferView") && member(primitive, "extensions").contains("KHR_draco_mesh_compression"))
        fail_compressed(asset_, "Draco");
    if (text_of(accessor, "type") != "VEC3") asset_.fail_invalid("its positions are not VEC3");
    if (asset_.unsigned_member(accessor, "componentType") != float_type)
        fail_compressed(asset_, "quantized positions (KHR_mesh_quantization)");
    const std::string positions = read_accessor(accessor, position_size);
    std::string indices;
    std::size_t size = 0;
    if (primitive.contains("indices")) {
        const json& index_accessor = asset_.item("accessors", primitive["indices"]);
        if (text_of(index_accessor, "type") != "SCALAR") asset_.fail_invalid("its indices are not SCALAR");
        size = index_size(asset_, index_accessor);
        indices = read_accessor(index_accessor, size);
    }
    if (++primitives_ > max_primitives)
        asset_.fail(fmt::format("its meshes have more than the limit of {} primitives", max_primitives));

    // Only the vertices in use are kept, as the mesh is copied for each node that shows it.
    constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> renumbered(positions.size() / position_size, unused);
    const std::size_t mode = asset_.unsigned_member(primitive, "mode", triangle_list);
    Mesh mesh;
    mesh.triangles.resize(triangle_count(asset_, primitive));
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const std::array<std::size_t, 3> corners = corners_of(i, mode);
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            const std::size_t vertex = indices.empty() ? corners[corner] : index_at(indices, corners[corner], size);
            if (vertex >= renumbered.size()) return std::nullopt;
            if (renumbered[vertex] == unused) {
                renumbered[vertex] = static_cast<std::uint32_t>(mesh.vertices.size());
                mesh.vertices.push_back(position_at(positions, vertex));
            }
            mesh.triangles[i][corner] = renumbered[vertex];
        }
    }
    return mesh;
}

std::string PrimitiveReader::read_accessor(const json& accessor, std::size_t element_size) {
    const std::size_t count = asset_.unsigned_member(accessor, "count");
    if (count == 0) asset_.fail_invalid("an accessor is empty");
    elements_ += count;
    if (elements_ > max_elements)
        asset_.fail(
            fmt::format("its accessors hold more than the limit of {} positions and indices; export a "
                        "simpler mesh for collision",
                        max_elements));
    std::string elements = read_elements(accessor, count, element_size);
    if (accessor.contains("sparse")) apply_sparse(accessor["sparse"], elements, element_size);
    return elements;
}

void PrimitiveReader::apply_sparse(const json& sparse, std::string& elements, std::size_t element_size) {
    const std::size_t count = elements.size() / element_size;
    const std::size_t changes = asset_.unsigned_member(sparse, "count");
    if (changes == 0 || changes > count) asset_.fail_invalid("a sparse accessor has a wrong count");
    const std::size_t size = index_size(asset_, member(sparse, "indices"));
    const std::string indices = read_elements(member(sparse, "indices"), changes, size);
    const std::string values = read_elements(member(sparse, "values"), changes, element_size);
    for (std::size_t i = 0; i < changes; ++i) {
        const std::size_t index = index_at(indices, i, size);
        if (index >= count) asset_.fail_invalid("a sparse accessor changes an element that it does not have");
        elements.replace(index * element_size, element_size, values, i * element_size, element_size);
    }
}

// Their bytes, without the gaps between them. Without a buffer view they are zeros.
std::string PrimitiveReader::read_elements(const json& holder, std::size_t count, std::size_t element_size) {
    std::string elements(count * element_size, '\0');
    if (!holder.contains("bufferView")) return elements;
    const json& view = asset_.item("bufferViews", holder["bufferView"]);
    const std::string_view bytes = asset_.view_bytes(view);
    const std::size_t offset = asset_.unsigned_member(holder, "byteOffset", 0);
    std::size_t stride = asset_.unsigned_member(view, "byteStride", 0);
    if (stride == 0) stride = element_size;
    if (stride < element_size || offset + (count - 1) * stride + element_size > bytes.size())
        asset_.fail_invalid("an accessor does not fit in its buffer view");
    for (std::size_t i = 0; i < count; ++i) bytes.copy(&elements[i * element_size], element_size, offset + i * stride);
    return elements;
}

}  // namespace helipad::formats::gltf
