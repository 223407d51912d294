#include "server/formats/import/tiled/layers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/tiled/collision_polygons.hpp"
#include "server/formats/import/tiled/limits.hpp"
#include "server/formats/import/tiled/properties.hpp"

namespace helipad::formats::tiled {
namespace {

bool is_whole_cell(const TilePolygon& polygon, Vec2 cell) {
    const auto on_edge = [](double at, double side) { return std::abs(at) < 1e-6 || std::abs(at - side) < 1e-6; };
    const auto on_corner = [&](Vec2 point) { return on_edge(point.x, cell.x) && on_edge(point.y, cell.y); };
    return !polygon.one_way && polygon.corners.size() == 4 && std::ranges::all_of(polygon.corners, on_corner);
}

std::string take_tile_name(const PlacedTile& placed, Properties& properties) {
    const auto given = properties.find("name");
    if (given != properties.end() && given->is_string()) {
        std::string name = given->get<std::string>();
        properties.erase(given);
        if (!name.empty()) return name;
    }
    const std::string& class_name = placed.tileset->tile(placed.id).class_name;
    return class_name.empty() ? fmt::format("{}:{}", placed.tileset->name, placed.id) : class_name;
}

// Makes each of a layer's tiles when its gid first comes up.
class TilePalette {
public:
    TilePalette(const TiledMap& map, CollisionFlags forced, bool is_for_collision, LevelLayer& layer,
                ImportBudget& budget, std::vector<SkippedItem>& skipped)
        : map_(map),
          forced_(forced),
          is_for_collision_(is_for_collision),
          layer_(layer),
          budget_(budget),
          skipped_(skipped) {}

    TileIndex index_of(Gid gid) {
        if (const auto known = indices_.find(gid); known != indices_.end()) return known->second;
        Tile tile = make(resolve_gid(gid, map_.tilesets, layer_.source));
        // Without polygons, all of a tile's flips are alike.
        TileIndex& index = tile.polygons.empty() ? shapeless_[gid & gid_mask] : indices_[gid];
        if (index == 0) index = add(std::move(tile));
        return indices_[gid] = index;
    }

private:
    TileIndex add(Tile tile) {
        constexpr std::size_t most = std::numeric_limits<TileIndex>::max();
        std::vector<Tile>& tiles = layer_.layer.tiles;
        if (tiles.size() == most)
            fail_at(layer_.source, fmt::format("it uses more than the limit of {} different tiles; split it", most));
        tiles.push_back(std::move(tile));
        return static_cast<TileIndex>(tiles.size());
    }

    Tile make(const PlacedTile& placed) {
        const TileInfo& info = placed.tileset->tile(placed.id);
        Properties properties = info.properties;
        const CollisionFlags flags = forced_.with_defaults(take_tile_flags(info, properties));
        Tile tile{.name = take_tile_name(placed, properties), .climbable = flags.climbable.value_or(false)};
        budget_.count_bytes(sizeof(Tile) + tile.name.size() + approximate_bytes(info.properties), layer_.source);
        // A tile is shared between maps, so it cannot name one's objects.
        for_each_reference(properties, [](Properties& reference, std::uint64_t id) { reference = id; });
        if (properties.size() == 1 && properties.contains("data") && properties["data"].is_object())
            properties = Properties(properties["data"]);
        tile.data = dump_editor_json(properties);
        if (flags.solid != false) set_collision(tile, placed, flags);
        return tile;
    }

    void set_collision(Tile& tile, const PlacedTile& placed, const CollisionFlags& flags) {
        const Vec2 cell = map_.tile_size;
        const Vec2 image = placed.tileset->tile(placed.id).size;
        const bool own_size = !placed.tileset->fits_grid && image.x > 0 && image.y > 0;
        const TileFrame frame{placed, {0, cell.y}, own_size ? image : cell};
        std::vector<TilePolygon> polygons = tile_outline(frame, budget_, skipped_);
        const bool one_way = flags.one_way.value_or(false);
        const bool has_ledge = std::ranges::any_of(polygons, &TilePolygon::one_way);
        tile.solid =
            flags.solid.value_or(one_way || has_ledge || ((is_for_collision_ || !polygons.empty()) && !tile.climbable));
        if (!tile.solid) return;
        if (polygons.empty()) polygons.push_back(frame.whole_image());
        for (TilePolygon& polygon : polygons) polygon.one_way = forced_.one_way.value_or(polygon.one_way || one_way);
        // Whole cells merge into large boxes.
        if (polygons.size() > 1 || !is_whole_cell(polygons.front(), cell)) tile.polygons = std::move(polygons);
    }

    const TiledMap& map_;
    CollisionFlags forced_;
    bool is_for_collision_;
    LevelLayer& layer_;
    ImportBudget& budget_;
    std::vector<SkippedItem>& skipped_;
    std::unordered_map<Gid, TileIndex> indices_, shapeless_;
};

}  // namespace

LevelLayer build_layer(const TiledMap& map, const TiledLayer& layer, ImportBudget& budget,
                       std::vector<SkippedItem>& skipped) {
    Properties keys = layer.properties;
    const CollisionFlags forced = take_collision_flags(keys, layer.class_name);
    LevelLayer result{.source = layer.source, .keys = dump_editor_json(keys)};
    TileLayer& tiles = result.layer;
    tiles.name = layer.name;
    tiles.tile_size = map.tile_size;
    tiles.offset = layer.offset;

    TilePalette palette(map, forced, is_collision_layer(layer), result, budget, skipped);
    for (const CellBlock& block : layer.blocks) {
        const std::size_t chunks_before = tiles.chunks.size();
        std::int32_t place = 0;
        for (const Gid gid : block.gids) {
            const Cell cell{block.first.x + place % block.width, block.first.y + place / block.width};
            if ((gid & gid_mask) != 0) tiles.set(cell, palette.index_of(gid));
            ++place;
            if (tiles.chunks.size() > max_map_chunks) break;
        }
        budget.count_chunks(tiles.chunks.size() - chunks_before, layer.source);
    }
    return result;
}

}  // namespace helipad::formats::tiled
