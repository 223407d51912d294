#include "server/formats/import/gltf/nodes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/gltf/limits.hpp"
#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/level/keywords.hpp"

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

class SceneWalker {
public:
    SceneWalker(const GltfAsset& asset, const Affine& placement)
        : asset_(asset), placement_(placement), seen_(list_of(asset.root(), "nodes").size()) {
        if (seen_.size() > max_nodes) asset.fail(fmt::format("it has more than the limit of {} nodes", max_nodes));
    }

    std::vector<GltfNode> walk() && {
        const json& scene = default_scene(asset_);
        if (scene.is_null()) visit_roots();
        for (const json& index : asset_.checked_list(scene, "nodes"))
            visit(asset_.checked_index("nodes", index), std::nullopt, 1);
        return std::move(nodes_);
    }

private:
    void visit_roots() {
        std::vector<bool> is_child(seen_.size());
        for (const json& node : list_of(asset_.root(), "nodes"))
            for (const json& index : list_of(node, "children")) is_child[asset_.checked_index("nodes", index)] = true;
        for (std::size_t index = 0; index < is_child.size(); ++index)
            if (!is_child[index]) visit(index, std::nullopt, 1);
        if (nodes_.empty() && !seen_.empty()) asset_.fail_invalid("its nodes form a cycle");
    }

    void visit(std::size_t index, std::optional<std::size_t> parent, std::size_t depth) {
        if (seen_[index]) asset_.fail_invalid(fmt::format("nodes[{}] is in a cycle, or has two parents", index));
        seen_[index] = true;
        if (depth > max_node_depth)
            asset_.fail(fmt::format("its nodes are nested deeper than the limit of {}", max_node_depth));
        const json& element = asset_.item("nodes", index);
        GltfNode node{.element = &element,
                      .index = index,
                      .name = text_of(element, "name"),
                      .parent = parent,
                      .keys = extras_of(element)};
        if (node.name.empty() && element.contains("mesh"))
            node.name = text_of(asset_.item("meshes", element["mesh"]), "name").substr(0, max_place_bytes);
        if (node.name.empty()) node.name = fmt::format("node-{}", index);
        node.source = {asset_.file(), 0, place_of(node)};
        node.suffix = take_suffix(node.name);
        if (node.suffix == NameSuffix::none) node.suffix = mesh_suffix(asset_, element);
        node.local = transform_of(element, index);
        node.world = (parent ? nodes_[*parent].world : placement_) * node.local;
        nodes_.push_back(std::move(node));
        if (nodes_.back().suffix == NameSuffix::ignored) return;
        const std::size_t self = nodes_.size() - 1;
        for (const json& child : asset_.checked_list(element, "children"))
            visit(asset_.checked_index("nodes", child), self, depth + 1);
    }

    [[nodiscard]] std::string place_of(const GltfNode& node) const {
        if (!node.parent) return node.name;
        const std::string& above = nodes_[*node.parent].source.place;
        return (above.size() > max_place_bytes ? "..." : above) + "/" + node.name;
    }

    template <std::size_t count>
    [[nodiscard]] std::array<double, count> numbers(const json& node, std::size_t index, const char* key,
                                                    std::array<double, count> result) const {
        if (!node.contains(key)) return result;
        const std::span<const json> given = list_of(node, key);
        const auto is_usable = [](const json& it) { return it.is_number() && std::abs(it.get<double>()) < 1e30; };
        if (given.size() != count || !std::ranges::all_of(given, is_usable))
            asset_.fail_invalid(fmt::format("the {} of nodes[{}] is not {} finite numbers", key, index, count));
        std::ranges::transform(given, result.begin(), [](const json& it) { return it.get<double>(); });
        return result;
    }

    [[nodiscard]] Affine transform_of(const json& node, std::size_t index) const {
        if (node.contains("matrix")) {
            const auto m = numbers<16>(node, index, "matrix", {});
            return {{Vec3{m[0], m[1], m[2]}, Vec3{m[4], m[5], m[6]}, Vec3{m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
        }
        const auto move = numbers<3>(node, index, "translation", {});
        const auto turn = numbers<4>(node, index, "rotation", {});
        const auto scale = numbers<3>(node, index, "scale", {1, 1, 1});
        const bool turns = turn != std::array<double, 4>{};
        const Quat rotation = turns ? normalized(Quat{turn[0], turn[1], turn[2], turn[3]}) : Quat{};
        return Affine::of({{move[0], move[1], move[2]}, rotation}, {scale[0], scale[1], scale[2]});
    }

    static constexpr std::size_t max_place_bytes = 512;

    const GltfAsset& asset_;
    Affine placement_;
    std::vector<bool> seen_;
    std::vector<GltfNode> nodes_;
};

}  // namespace

NameSuffix take_suffix(std::string& name) {
    using enum NameSuffix;
    constexpr std::pair<std::string_view, NameSuffix> suffixes[] = {
        {"noimp", ignored},  {"colonly", mesh_only}, {"convcolonly", convex_only}, {"rigid", rigid},    {"col", mesh},
        {"convcol", convex}, {"navmesh", ignored},   {"occonly", ignored},         {"vehicle", vehicle}};
    // Editors put the number of a copy after the suffix: "rock-col.001".
    const std::string stem = lower_case(name.substr(0, name.find_last_not_of("0123456789._ ") + 1));
    for (const auto& [spelling, suffix] : suffixes) {
        const std::string word(spelling);
        const bool is_last = stem.ends_with("-" + word) || stem.ends_with("_" + word);
        const std::size_t start = is_last ? stem.size() - word.size() - 1 : stem.find("$" + word);
        if (start == std::string::npos || word.size() + 1 == name.size()) continue;
        name.erase(start, word.size() + 1);
        return suffix;
    }
    return none;
}

NameSuffix mesh_suffix(const GltfAsset& asset, const json& node) {
    if (!node.contains("mesh")) return NameSuffix::none;
    std::string name = text_of(asset.item("meshes", node["mesh"]), "name").substr(0, 1024);
    const NameSuffix suffix = take_suffix(name);
    return suffix == NameSuffix::mesh || suffix == NameSuffix::convex ? suffix : NameSuffix::none;
}

json extras_of(const json& element) {
    json keys = json::object();
    const json& extras = member(element, "extras");
    if (extras.is_object())
        for (const auto& [name, value] : extras.items()) set_dotted(keys, name, value);
    return keys;
}

const json& default_scene(const GltfAsset& asset) {
    const json& index = member(asset.root(), "scene");
    if (list_of(asset.root(), "scenes").empty() && index.is_null()) return index;
    return asset.item("scenes", index.is_null() ? json(0) : index);
}

std::vector<GltfNode> scene_nodes(const GltfAsset& asset, const Affine& placement) {
    return SceneWalker(asset, placement).walk();
}

}  // namespace helipad::formats::gltf
