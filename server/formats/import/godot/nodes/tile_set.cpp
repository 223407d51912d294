#include "server/formats/import/godot/nodes/tile_set.hpp"

#include <array>
#include <string_view>

#include <fmt/format.h>

#include "server/formats/import/godot/scene/metadata.hpp"
#include "server/formats/import/godot/scene/node_classes.hpp"
#include "server/formats/import/level/extrusion.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::uint16_t flip_h = 1U << 12, flip_v = 1U << 13, transpose = 1U << 14;

Vec2 flipped(Vec2 point, std::uint16_t flags) {
    if ((flags & transpose) != 0) std::swap(point.x, point.y);
    return {(flags & flip_h) != 0 ? -point.x : point.x, (flags & flip_v) != 0 ? -point.y : point.y};
}

// Godot saves no value that is the default of its type, which it gives by number.
Json default_of(int type) {
    if (type == 1) return false;
    if (type == 2 || type == 3) return 0;
    return type == 4 ? Json("") : Json();
}

}  // namespace

TileSetReader::TileSetReader(ImportContext& context, const GodotNode& map) : context_(context), map_(map) {
    const PropertyValue reference = map["tile_set"];
    if (!reference) fail_at(map, "it has cells but no tile set; give it one in Godot");
    auto found = context.project.resource(reference);
    if (!found)
        fail_at(map, fmt::format("its tile set {} is missing; put the file there, and keep project.godot in the "
                                 "folder that res:// means",
                                 context.project.path_of(reference).string()));
    set_ = std::move(*found);
    if (set_.type != "TileSet") reference.fail(fmt::format("must be a TileSet, not a {}", set_.type));
    if (const int shape = set_["tile_shape"].integer(0); shape != 0)
        fail_at(map, fmt::format("its tile set is {}, and Helipad has only square grids; set Tile Shape to Square, or "
                                 "give the level StaticBody2D colliders in place of this layer",
                                 shape == 1   ? "isometric"
                                 : shape == 2 ? "half-offset"
                                              : "hexagonal"));
    tile_size_ = set_["tile_size"].vec2({16, 16});
    if (tile_size_.x < 1 || tile_size_.y < 1) set_["tile_size"].fail("must be at least 1 each way");
}

const std::optional<GodotObject>& TileSetReader::source(std::uint16_t id) {
    const auto [entry, is_new] = sources_.try_emplace(id);
    if (!is_new) return entry->second;
    const PropertyValue reference = set_[fmt::format("sources/{}", id)];
    entry->second = context_.project.resource(reference);
    if (reference && !entry->second)
        fail_at(map_, fmt::format("its tile set's source {} is missing; put the file there",
                                  context_.project.path_of(reference).string()));
    return entry->second;
}

PropertyValue TileSetReader::scene(TileId id) {
    const auto& scenes = source(id.source);
    if (!scenes || scenes->type != "TileSetScenesCollectionSource") return {};
    return (*scenes)[fmt::format("scenes/{}/scene", id.alternative % flip_h)];
}

std::optional<Tile> TileSetReader::tile(TileId id) {
    const auto& atlas = source(id.source);
    const int alternative = id.alternative % flip_h;
    const std::string key = fmt::format("{}:{}/{}", id.x, id.y, alternative);
    if (!atlas || (!(*atlas)[key] && atlas->with_prefix(key + "/").empty())) return std::nullopt;
    Tile tile{.name = fmt::format("{}/{}:{}", id.source, id.x, id.y)};
    add_polygons(tile, *atlas, key + "/physics_layer_", id);
    tile.solid = !tile.polygons.empty();
    add_custom_data(tile, *atlas, key + "/custom_data_");
    return tile;
}

void TileSetReader::add_polygons(Tile& tile, const GodotObject& atlas, const std::string& prefix, TileId id) {
    constexpr std::string_view points = "points";
    for (const auto& [key, field] : atlas.with_prefix(prefix)) {
        context_.count_bytes(map_, 64);
        if (key.ends_with("_velocity") && !is_zero(field))
            context_.warn(map_, fmt::format("the {} of its tiles is left out, so they are no conveyors",
                                            key.substr(key.find('/') + 1)));
        if (!key.ends_with(points)) continue;
        const std::string_view layer = key.substr(0, key.find('/'));
        const PropertyValue collision_layer = set_[fmt::format("physics_layer_{}/collision_layer", layer)];
        if (!context_.layers.stops_player(collision_layer)) continue;
        context_.layers.add_tiles(collision_layer);
        if (set_[fmt::format("physics_layer_{}/physics_material", layer)])
            context_.note(map_, "the physics_material of its tile set is left out");
        std::vector<Vec2> polygon = field.points_2d();
        context_.count_bytes(map_, 256 * polygon.size());
        for (Vec2& point : polygon) point = flipped(point, id.alternative);
        const bool one_way =
            atlas[fmt::format("{}{}one_way", prefix, key.substr(0, key.size() - points.size()))].boolean(false);
        auto pieces = decompose_convex(polygon);
        if (pieces.empty() && !polygon.empty())
            context_.warn(map_,
                          fmt::format("a polygon of the tile {} has no area or crosses itself; redraw it", tile.name));
        for (auto& piece : pieces) tile.polygons.push_back({std::move(piece), one_way});
    }
}

void TileSetReader::add_custom_data(Tile& tile, const GodotObject& atlas, const std::string& prefix) {
    Json data = Json::object();
    for (int layer = 0;; ++layer) {
        const PropertyValue name = set_[fmt::format("custom_data_layer_{}/name", layer)];
        const PropertyValue type = set_[fmt::format("custom_data_layer_{}/type", layer)];
        if (!name && !type) break;
        context_.count_bytes(map_, 64 + name.text().size());
        const PropertyValue field = atlas[prefix + std::to_string(layer)];
        Json value = field ? json_of(context_, map_, *field.value) : default_of(type.integer(0));
        const std::string word = lower_case(name.text());
        if (word == "name" && value.is_string()) {
            if (!value.get_ref<const std::string&>().empty()) tile.name = value.get<std::string>();
        } else if (is_one_of(word, {"climbable", "ladder"}) && value.is_boolean()) {
            tile.climbable = tile.climbable || value.get<bool>();
        } else if (word == "solid" && value.is_boolean()) {
            tile.solid = tile.solid || value.get<bool>();
        } else if (!value.is_null() && !word.empty()) {
            data[std::string(name.text())] = std::move(value);
        }
    }
    tile.data = to_editor_keys(data);
}

}  // namespace helipad::formats::godot
