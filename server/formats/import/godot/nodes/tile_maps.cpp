#include "server/formats/import/godot/nodes/tile_maps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/nodes/bodies.hpp"
#include "server/formats/import/godot/nodes/tile_map_cells.hpp"
#include "server/formats/import/godot/scene/metadata.hpp"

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

class TileMapLayerReader {
public:
    TileMapLayerReader(ImportContext& context, const GodotNode& map, TileSetReader& set, const Affine& frame)
        : context_(context), set_(set), frame_(frame), result_{.node = &map} {
        const Vec3 diagonal = frame.transform_vector({set.tile_size().x, set.tile_size().y, 0});
        result_.layer.tile_size = {std::abs(diagonal.x), std::abs(diagonal.y)};
        result_.layer.offset = frame * Vec2{};
    }

    TileMapLayer read(const TileMapCells& cells) {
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
            if (layer.chunks.size() != chunks) context_.count_bytes(*result_.node, 2 * sizeof(Chunk));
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
        context_.count_bytes(*result_.node, 1024);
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
        if (!(*result_.node)["collision_enabled"].boolean(true)) tile->solid = false;
        if (!tile->solid || fills_cell(*tile, size)) tile->polygons.clear();
        tiles.push_back(std::move(*tile));
        return entry->second = static_cast<TileIndex>(tiles.size());
    }

    ImportContext& context_;
    TileSetReader& set_;
    Affine frame_;
    TileMapLayer result_;
    std::map<std::uint64_t, TileIndex> indices_;
    std::size_t unknown_ = 0;
};

void add_cell_colliders(ColliderBuilder& colliders, const TileMapLayer& map, Cell cell, const Affine& frame) {
    const Tile* tile = map.layer.at(cell);
    if (tile == nullptr || !tile->solid) return;
    const Vec2 size = map.layer.tile_size;
    const Affine corner = frame * Affine{.origin = {cell.x * size.x, cell.y * size.y, 0}};
    const std::vector<TilePolygon> whole{{{{0, 0}, {size.x, 0}, size, {0, size.y}}}};
    for (const TilePolygon& polygon : tile->polygons.empty() ? whole : tile->polygons) {
        const std::size_t before = colliders.colliders.size();
        colliders.add_convex_2d(*map.node, polygon.corners, corner);
        if (colliders.colliders.size() > before) colliders.colliders.back().one_way = polygon.one_way;
    }
}

}  // namespace

void add_scene_tiles(ImportContext& context, GodotNode& map) {
    for (const TileMapCells& cells : TileMapCells::layers_of(context, map, false)) {
        TileSetReader set(context, map);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const PropertyValue scene = set.scene(cells.tile(i));
            if (!scene) continue;
            const Cell cell = cells.cell(i);
            const std::string name =
                fmt::format("{} {},{}", context.project.path_of(scene).stem().string(), cell.x, cell.y);
            context.tree.add_instance(map, name, scene).cell_centre = {(cell.x + 0.5) * set.tile_size().x,
                                                                       (cell.y + 0.5) * set.tile_size().y};
        }
    }
}

std::vector<TileMapLayer> read_tile_map(ImportContext& context, SceneAnimator& animator, const GodotNode& map) {
    std::vector<TileMapLayer> layers;
    const Affine frame = animator.initial_transform(map);
    if (frame.is_degenerate()) {
        context.warn(map, "it is scaled to nothing");
        return layers;
    }
    const bool off_grid = !keeps_grid(frame) || animator.is_moved(map);
    for (const TileMapCells& cells : TileMapCells::layers_of(context, map, true)) {
        TileSetReader set(context, map);
        layers.push_back(TileMapLayerReader(context, map, set, off_grid ? Affine{} : frame).read(cells));
        layers.back().off_grid = off_grid;
    }
    return layers;
}

void add_tile_map_layer(ImportContext& context, SceneAnimator& animator, TileMapLayer map) {
    if (map.cells == 0) return;
    const GodotNode& node = *map.node;
    if (!map.off_grid) {
        map.layer.plane = context.plane;
        context.level.layers.push_back(
            {source_of(node), std::move(map.layer), to_editor_keys(metadata_of(context, node))});
        return;
    }
    context.warn(node, "it is rotated or moves, so its solid tiles become an entity, and tile queries do not see it");
    ColliderBuilder colliders(context);
    const Affine frame = animator.initial_transform(node);
    for (const auto& [chunk, tiles] : map.layer.chunks)
        for (std::int32_t i = 0; i < chunk_side * chunk_side; ++i)
            add_cell_colliders(colliders, map,
                               {chunk.x * chunk_side + i % chunk_side, chunk.y * chunk_side + i / chunk_side}, frame);
    add_entity(context, animator, node, std::move(colliders.colliders));
}

}  // namespace helipad::formats::godot
