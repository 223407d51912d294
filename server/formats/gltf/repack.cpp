#include "server/formats/gltf/repack.hpp"

#include <cstdint>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "server/formats/gltf/limits.hpp"
#include "server/formats/level/bytes.hpp"

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

constexpr std::size_t triangle_list = 4;
constexpr std::size_t triangle_fan = 6;
constexpr std::size_t float_type = 5126;

std::size_t index_size(const Asset& asset, const json& holder) {
    const std::size_t type = asset.amount(holder, "componentType");
    if (type != 5121 && type != 5123 && type != 5125)
        asset.refuse_damaged("its indices are not unsigned whole numbers");
    return type == 5125 ? 4 : (type - 5119) / 2;
}

const json& position_index(const json& primitive) {
    return member(member(primitive, "attributes"), "POSITION");
}

[[noreturn]] void refuse_compressed(const Asset& asset, std::string_view how) {
    asset.refuse(
        fmt::format("its meshes are compressed with {}, which cannot be read; export it without mesh "
                    "compression",
                    how));
}

// A compressed file may carry plain data too, and then does not require its extension.
void check_uncompressed(const Asset& asset) {
    for (const json& extension : list_of(asset.root(), "extensionsRequired")) {
        if (extension == "KHR_draco_mesh_compression") refuse_compressed(asset, "Draco");
        if (extension == "EXT_meshopt_compression" || extension == "KHR_meshopt_compression")
            refuse_compressed(asset, "meshopt");
    }
}

void pad(std::string& bytes, char filler) {
    bytes.append((4 - bytes.size() % 4) % 4, filler);
}

}  // namespace

std::size_t triangle_count(const Asset& asset, const json& primitive) {
    const std::size_t mode = asset.amount(primitive, "mode", triangle_list);
    if (mode > triangle_fan) asset.refuse_damaged(fmt::format("{} is no mode of a primitive", mode));
    if (mode < triangle_list || position_index(primitive).is_null()) return 0;
    const json& corners = primitive.contains("indices") ? primitive["indices"] : position_index(primitive);
    const std::size_t count = asset.amount(asset.item("accessors", corners), "count");
    if (count < 3) return 0;
    return mode == triangle_list ? count / 3 : count - 2;
}

Repacker::Repacker(Asset& asset) : asset_(asset) {
    check_uncompressed(asset);
    root_ = json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                            "nodes": [{"mesh": 0}], "meshes": [{"primitives": []}]})");
}

void Repacker::add(const json& primitive) {
    const json& positions = asset_.item("accessors", position_index(primitive));
    if (!positions.contains("bufferView") && member(primitive, "extensions").contains("KHR_draco_mesh_compression"))
        refuse_compressed(asset_, "Draco");
    if (text_of(positions, "type") != "VEC3") asset_.refuse_damaged("its positions are not VEC3");
    if (asset_.amount(positions, "componentType") != float_type)
        refuse_compressed(asset_, "quantized positions (KHR_mesh_quantization)");
    json packed = {{"mode", asset_.amount(primitive, "mode", triangle_list)}};
    packed["attributes"]["POSITION"] = add_accessor(positions, 12);
    if (primitive.contains("indices")) {
        const json& indices = asset_.item("accessors", primitive["indices"]);
        if (text_of(indices, "type") != "SCALAR") asset_.refuse_damaged("its indices are not SCALAR");
        packed["indices"] = add_accessor(indices, index_size(asset_, indices));
    }
    json& primitives = root_["meshes"][0]["primitives"];
    if (primitives.size() == max_primitives)
        asset_.refuse(fmt::format("its meshes have more than the limit of {} primitives", max_primitives));
    primitives.push_back(std::move(packed));
}

std::size_t Repacker::add_accessor(const json& accessor, std::size_t element_size) {
    const std::size_t count = asset_.amount(accessor, "count");
    if (count == 0) asset_.refuse_damaged("an accessor is empty");
    elements_ += count;
    if (elements_ > max_elements)
        asset_.refuse(
            fmt::format("its accessors hold more than the limit of {} positions and indices; export a "
                        "simpler mesh for collision",
                        max_elements));
    json packed = span_of(accessor, count, element_size);
    packed["count"] = count;
    packed["type"] = accessor["type"];
    packed["componentType"] = asset_.amount(accessor, "componentType");
    if (accessor.contains("sparse")) packed["sparse"] = sparse_part(accessor["sparse"], count, element_size);
    root_["accessors"].push_back(std::move(packed));
    return root_["accessors"].size() - 1;
}

json Repacker::sparse_part(const json& sparse, std::size_t count, std::size_t element_size) {
    const std::size_t changes = asset_.amount(sparse, "count");
    if (changes == 0 || changes > count) asset_.refuse_damaged("a sparse accessor has a wrong count");
    const json& indices = member(sparse, "indices");
    const std::size_t size = index_size(asset_, indices);
    const std::size_t start = binary_.size();
    json packed = {{"count", changes}, {"indices", span_of(indices, changes, size)}};
    for (std::size_t i = 0; i < changes; ++i)
        if (uint32_at(binary_.substr(start + i * size, size).append(3, '\0'), 0) >= count)
            asset_.refuse_damaged("a sparse accessor changes an element that it does not have");
    packed["indices"]["componentType"] = asset_.amount(indices, "componentType");
    packed["values"] = span_of(member(sparse, "values"), changes, element_size);
    return packed;
}

// Copies the elements into a view of their own. Without a view they are zeros.
json Repacker::span_of(const json& holder, std::size_t count, std::size_t element_size) {
    const std::size_t start = binary_.size();
    if (holder.contains("bufferView")) {
        const json& view = asset_.item("bufferViews", holder["bufferView"]);
        const std::string_view bytes = asset_.view_bytes(view);
        const std::size_t offset = asset_.amount(holder, "byteOffset", 0);
        std::size_t stride = asset_.amount(view, "byteStride", 0);
        if (stride == 0) stride = element_size;
        if (stride < element_size || offset + (count - 1) * stride + element_size > bytes.size())
            asset_.refuse_damaged("an accessor does not fit in its buffer view");
        for (std::size_t i = 0; i < count; ++i) binary_.append(bytes.substr(offset + i * stride, element_size));
    } else {
        binary_.append(count * element_size, '\0');
    }
    root_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", start}, {"byteLength", count * element_size}});
    pad(binary_, '\0');
    return {{"bufferView", root_["bufferViews"].size() - 1}};
}

std::string Repacker::finish() && {
    root_["buffers"].push_back({{"byteLength", binary_.size()}});
    std::string text = root_.dump();
    pad(text, ' ');
    std::string front = "glTF";
    append_uint32(front, 2);
    append_uint32(front, static_cast<std::uint32_t>(12 + 8 + text.size() + 8 + binary_.size()));
    append_uint32(front, static_cast<std::uint32_t>(text.size()));
    front.append("JSON").append(text);
    append_uint32(front, static_cast<std::uint32_t>(binary_.size()));
    front.append("BIN").push_back('\0');
    return std::move(binary_.insert(0, front));
}

}  // namespace helipad::formats::gltf
