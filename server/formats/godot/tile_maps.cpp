#include "server/formats/godot/tile_maps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "server/formats/godot/bodies.hpp"
#include "server/formats/godot/cells.hpp"
#include "server/formats/godot/keys.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::uint16_t no_source = 0xffff;

// Whether it only scales, mirrors and makes quarter turns.
bool keeps_grid(const Affine& frame) {
    const auto is_upright = [](Vec3 axis) {
        return std::min(std::abs(axis.x), std::abs(axis.y)) < 1e-4 * length(axis);
    };
    return is_upright(frame.x) && is_upright(frame.y) && !frame.is_skewed();
}

bool fills_cell(const Tile& tile, Vec2 size) {
    if (tile.polygons.size() != 1 || tile.polygons[0].one_way || tile.polygons[0].corners.size() != 4) return false;
    const auto at_end = [](double value, double end) {
        return std::min(std::abs(value), std::abs(value - end)) < 1e-4 * end;
    };
    return std::ranges::all_of(tile.polygons[0].corners,
                               [&](Vec2 corner) { return at_end(corner.x, size.x) && at_end(corner.y, size.y); });
}

class LayerReader {
public:
    LayerReader(Context& context, const Node& map, TileSet& set, const Affine& frame)
        : context_(context), set_(set), frame_(frame), result_{.node = &map} {
        const Vec3 diagonal = frame.vector({set.tile_size().x, set.tile_size().y, 0});
        result_.layer.tile_size = {std::abs(diagonal.x), std::abs(diagonal.y)};
        result_.layer.offset = frame * Vec2{};
    }

    MapLayer read(const Cells& cells) {
        TileLayer& layer = result_.layer;
        layer.name = cells.name();
        const Vec3 x = normalized(frame_.x);
        const Vec3 y = normalized(frame_.y);
        const Vec2 across{std::round(x.x), std::round(x.y)};
        const Vec2 down{std::round(y.x), std::round(y.y)};
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const TileIndex index = index_of(cells.tile(i));
            if (index == 0) continue;
            const Cell cell = cells.cell(i);
            const Vec2 centre = across * (cell.x + 0.5) + down * (cell.y + 0.5);
            const std::size_t chunks = layer.chunks.size();
            layer.set(
                {static_cast<std::int32_t>(std::floor(centre.x)), static_cast<std::int32_t>(std::floor(centre.y))},
                index);
            if (layer.chunks.size() != chunks) context_.spend(*result_.node, 2 * sizeof(Chunk));
            ++result_.cells;
            if (layer.tiles[index - 1].solid) ++result_.solid_cells;
        }
        if (unknown_ > 0)
            context_.warn(*result_.node,
                          fmt::format("\"{}\" uses {} tiles that its tile set no longer has, so their cells "
                                      "are empty; erase them in Godot",
                                      layer.name, unknown_));
        return std::move(result_);
    }

private:
    TileIndex index_of(TileId id) {
        const std::uint64_t key =
            std::uint64_t{id.source} << 48 | std::uint64_t{id.x} << 32 | std::uint64_t{id.y} << 16 | id.alternative;
        const auto [entry, is_new] = indices_.try_emplace(key);
        if (!is_new) return entry->second;
        context_.spend(*result_.node, 1024);
        if (id.source == no_source || set_.scene(id)) return 0;
        std::optional<Tile> tile = set_.tile(id);
        if (!tile) {
            ++unknown_;
            return 0;
        }
        std::vector<Tile>& tiles = result_.layer.tiles;
        if (tiles.size() == std::numeric_limits<TileIndex>::max())
            fail_at(*result_.node,
                    fmt::format("it uses more than the limit of {} different tiles; split the layer", tiles.size()));
        const Vec2 size = result_.layer.tile_size;
        for (TilePolygon& polygon : tile->polygons)
            for (Vec2& corner : polygon.corners) corner = frame_ * corner - result_.layer.offset + size * 0.5;
        if (!(*result_.node)["collision_enabled"].flag(true)) tile->solid = false;
        if (!tile->solid || fills_cell(*tile, size)) tile->polygons.clear();
        tiles.push_back(std::move(*tile));
        return entry->second = static_cast<TileIndex>(tiles.size());
    }

    Context& context_;
    TileSet& set_;
    Affine frame_;
    MapLayer result_;
    std::map<std::uint64_t, TileIndex> indices_;
    std::size_t unknown_ = 0;
};

void add_cell_pieces(Pieces& pieces, const MapLayer& map, Cell cell, const Affine& frame) {
    const Tile* tile = map.layer.at(cell);
    if (tile == nullptr || !tile->solid) return;
    const Vec2 size = map.layer.tile_size;
    const Affine corner = frame * Affine{.origin = {cell.x * size.x, cell.y * size.y, 0}};
    const std::vector<TilePolygon> whole{{{{0, 0}, {size.x, 0}, size, {0, size.y}}}};
    for (const TilePolygon& polygon : tile->polygons.empty() ? whole : tile->polygons) {
        const std::size_t before = pieces.all.size();
        pieces.add_convex_2d(*map.node, polygon.corners, corner);
        if (pieces.all.size() > before) pieces.all.back().one_way = polygon.one_way;
    }
}

}  // namespace

void add_scene_tiles(Context& context, Node& map) {
    for (const Cells& cells : Cells::layers_of(context, map, false)) {
        TileSet set(context, map);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const Field scene = set.scene(cells.tile(i));
            if (!scene) continue;
            const Cell cell = cells.cell(i);
            const std::string name =
                fmt::format("{} {},{}", context.project.path_of(scene).stem().string(), cell.x, cell.y);
            context.tree.add_instance(map, name, scene).cell_centre = {(cell.x + 0.5) * set.tile_size().x,
                                                                       (cell.y + 0.5) * set.tile_size().y};
        }
    }
}

std::vector<MapLayer> read_map(Context& context, Rig& rig, const Node& map) {
    std::vector<MapLayer> layers;
    const Affine frame = rig.rest(map);
    if (frame.is_degenerate()) {
        context.warn(map, "it is scaled to nothing");
        return layers;
    }
    const bool off_grid = !keeps_grid(frame) || rig.is_driven(map);
    for (const Cells& cells : Cells::layers_of(context, map, true)) {
        TileSet set(context, map);
        layers.push_back(LayerReader(context, map, set, off_grid ? Affine{} : frame).read(cells));
        layers.back().off_grid = off_grid;
    }
    return layers;
}

void add_map_layer(Context& context, Rig& rig, MapLayer map) {
    if (map.cells == 0) return;
    const Node& node = *map.node;
    if (!map.off_grid) {
        map.layer.plane = context.plane;
        context.level.layers.push_back({source_of(node), std::move(map.layer), keys_of(metadata_of(context, node))});
        return;
    }
    context.warn(node, "it is rotated or moves, so its solid tiles become an entity, and tile queries do not see it");
    Pieces pieces(context);
    const Affine frame = rig.rest(node);
    for (const auto& [chunk, tiles] : map.layer.chunks)
        for (std::int32_t i = 0; i < chunk_side * chunk_side; ++i)
            add_cell_pieces(pieces, map, {chunk.x * chunk_side + i % chunk_side, chunk.y * chunk_side + i / chunk_side},
                            frame);
    add_entity(context, rig, node, std::move(pieces.all));
}

}  // namespace helipad::formats::godot
