#include "server/formats/spawn_search/spawn_search.hpp"

#include <array>
#include <ranges>
#include <tuple>
#include <vector>

#include "server/formats/spawn_search/walkable_graph.hpp"
#include "server/formats/world_file/mesh_tools.hpp"
#include "server/formats/world_file/world_bounds.hpp"
#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {
namespace {

// The part of a world that is searched at a time, in columns and in characters' heights.
constexpr double window_on_wall = 512;
constexpr double window_on_floor = 160;
constexpr double window_height = 48;

struct CollisionGrids {
    ColumnGrid solid, one_way_tops;

    ColumnGrid& grid_for(bool one_way) { return one_way ? one_way_tops : solid; }
    std::vector<ColumnGrid::OpenSpan> open_spans(double height) { return solid.open_spans(height, one_way_tops); }
};

// What characters collide with, in the axes of their wall if they keep to one.
class LevelGeometry {
public:
    explicit LevelGeometry(const sim::WorldDef& world) : world_(world), entities_(placed_entities(world)) {
        if (const auto& wall = world.character.plane) frame_ = {wall->origin, yaw_rotation(wall->yaw)};
        std::erase_if(entities_, [&](const PlacedEntity& entity) {
            return is_sensor(entity.root->kind) || entity.def->kind == sim::EntityKind::trigger ||
                   entity.def->climbable || !collides(entity.root->filter, world.character.filter);
        });
    }

    [[nodiscard]] const Pose& frame() const { return frame_; }

    // A box around each entity, and around the solid cells of each chunk.
    [[nodiscard]] std::vector<Bounds> bounding_boxes() const {
        std::vector<Bounds> found;
        found.reserve(entities_.size());
        for (const PlacedEntity& entity : entities_) found.push_back(to_local(entity.bounds));
        for (const TileLayer& layer : world_.tile_layers) {
            for (const auto& [chunk, cells] : layer.chunks) {
                std::optional<Bounds> solid;  // in cells
                for_each_tile(layer, chunk, cells, [&](Cell cell, const Tile& tile) {
                    const Vec3 at{static_cast<double>(cell.x), static_cast<double>(cell.y), 0};
                    if (tile.solid) extend_bounds(solid, {at, at});
                });
                const auto cell_at = [](Vec3 at) { return Cell{static_cast<int>(at.x), static_cast<int>(at.y)}; };
                if (solid) found.push_back(to_local(layer.box_of(cell_at(solid->min), cell_at(solid->max))));
            }
        }
        return found;
    }

    // With `any_surface`, moving entities and back faces also count as ground.
    [[nodiscard]] CollisionGrids rasterize(const Bounds& window, double cell, bool any_surface) const {
        const ColumnGrid empty(window, cell, any_surface ? -1 : std::cos(world_.character.max_slope));
        CollisionGrids grids{empty, empty};
        for (const PlacedEntity& entity : entities_) {
            if (!overlaps(to_local(entity.bounds), window)) continue;
            const sim::EntityDef& root = *entity.root;
            const bool fixed =
                root.kind == sim::EntityKind::solid || (root.kind == sim::EntityKind::platform && !root.follow &&
                                                        !root.track && root.velocity == Vec3{} && root.spin == Vec3{});
            const Shape& shape = entity.def->shape;
            grids.grid_for(entity.def->one_way && fixed)
                .add_mesh(*triangulate(shape), inverse(frame_) * entity.pose, shape.type != ShapeType::mesh,
                          fixed || any_surface);
        }
        for (const TileLayer& layer : world_.tile_layers) {
            for (const auto& [chunk, cells] : layer.chunks) {
                if (!overlaps(to_local(layer.chunk_bounds(chunk)), window)) continue;
                for_each_tile(layer, chunk, cells,
                              [&](Cell at, const Tile& tile) { add_tile(grids, layer, at, tile); });
            }
        }
        return grids;
    }

private:
    [[nodiscard]] Bounds to_local(const TileLayer::Box& block) const {
        return bounds_of(block.shape, inverse(frame_) * block.pose);
    }
    [[nodiscard]] Bounds to_local(const Bounds& box) const {
        return to_local(TileLayer::Box{{.size = box.max - box.min}, {lerp(box.min, box.max, 0.5), {}}});
    }

    void add_tile(CollisionGrids& grids, const TileLayer& layer, Cell cell, const Tile& tile) const {
        if (!tile.solid) return;
        if (tile.polygons.empty()) grids.solid.add_box(to_local(layer.box_of(cell, cell)), true);
        const Vec3 sweep = layer.plane.normal() * layer.depth;
        const Vec3 back = layer.plane.kind == PlaneKind::wall ? sweep / 2 : Vec3{};
        const Vec2 origin = layer.rect_of(cell, cell).min;
        for (const TilePolygon& polygon : tile.polygons) {
            std::vector<Vec3> corners;
            corners.reserve(polygon.corners.size());
            for (const Vec2 corner : polygon.corners) corners.push_back(layer.plane.to_world(origin + corner) - back);
            grids.grid_for(polygon.one_way).add_mesh(prism(corners, sweep), inverse(frame_), true, true);
        }
    }

    const sim::WorldDef& world_;
    std::vector<PlacedEntity> entities_;
    Pose frame_;
};

// As much of `all` as fits in `size`, about `centre`.
Bounds window_around(Vec3 centre, Vec3 size, const Bounds& all) {
    Bounds window = all;
    for (double Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        if (all.max.*axis - all.min.*axis <= size.*axis) continue;
        window.min.*axis = std::clamp(centre.*axis - size.*axis / 2, all.min.*axis, all.max.*axis - size.*axis);
        window.max.*axis = window.min.*axis + size.*axis;
    }
    return window;
}

// Two points to search around: the top of the box nearest the level's centre (its left end in a side-scroller), and
// then the highest top.
std::array<Vec3, 2> search_centres(const std::vector<Bounds>& pieces, bool wall) {
    std::vector<Vec3> tops;
    tops.reserve(pieces.size());
    Vec3 mean;
    for (const Bounds& piece : pieces) {
        const Vec3 middle = lerp(piece.min, piece.max, 0.5);
        mean += tops.emplace_back(middle.x, piece.max.y, middle.z) / static_cast<double>(pieces.size());
    }
    if (wall) mean.x = std::ranges::min(tops, {}, &Vec3::x).x;
    return {std::ranges::min(tops, {}, [&](Vec3 top) { return distance(top, mean); }),
            std::ranges::max(tops, {}, &Vec3::y)};
}

}  // namespace

std::optional<Vec3> find_spawn_position(const sim::WorldDef& world) {
    const LevelGeometry geometry(world);
    const sim::CharacterDef& character = world.character;
    const bool wall = character.plane.has_value();
    const std::vector<Bounds> pieces = geometry.bounding_boxes();
    if (pieces.empty()) return std::nullopt;
    Bounds all = pieces.front();
    for (const Bounds& piece : pieces) all = merged(all, piece);
    all.max.y += 2 * character.height;

    const double columns = wall ? window_on_wall : window_on_floor;
    const auto search = [&](Bounds window, double cell, bool any_surface) -> std::optional<Vec3> {
        if (wall) std::tie(window.min.z, window.max.z) = std::pair(-cell / 2, cell / 2);
        CollisionGrids grids = geometry.rasterize(window, cell, any_surface);
        const std::optional<Vec3> feet =
            best_spawn_position(grids.solid, grids.open_spans(character.height), character, world.gravity);
        if (!feet || !out_of_bounds(world, geometry.frame() * *feet).empty()) return std::nullopt;
        return geometry.frame() * *feet;
    };
    const double fine = character.radius;
    const double coarse = std::max({all.max.x - all.min.x, all.max.z - all.min.z, fine * columns}) / columns;
    const Vec3 size{fine * columns, wall ? window_height * character.height : 2 * max_distance, fine * columns};
    for (const bool any_surface : {false, true}) {
        for (const Vec3 centre : search_centres(pieces, wall))
            if (const auto feet = search(window_around(centre, size, all), fine, any_surface)) return feet;
        if (const auto feet = search(all, coarse, any_surface)) return feet;
    }
    return std::nullopt;
}

bool can_stand_at(const sim::WorldDef& world, Vec3 feet) {
    constexpr double max_drop = 10;
    constexpr double tolerance = 0.05;
    const LevelGeometry geometry(world);
    const Vec3 at = inverse(geometry.frame()) * feet;
    const double radius = world.character.radius;
    const double height = world.character.height;
    const Bounds window{at - Vec3{radius, max_drop, radius}, at + Vec3{radius, 2 * height, radius}};
    return std::ranges::any_of(geometry.rasterize(window, 2 * radius, true).open_spans(height), [&](const auto& gap) {
        return gap.standable && gap.floor <= at.y + tolerance && gap.ceiling >= at.y + height;
    });
}

std::vector<Vec3> starts_without_ground(const sim::WorldDef& world) {
    constexpr std::size_t most_checked = 32;
    std::vector<Vec3> starts;
    const LevelGeometry geometry(world);
    for (const sim::SpawnPoint& point : world.spawn_points | std::views::take(most_checked)) {
        const Vec3 at = inverse(geometry.frame()) * point.position;
        const double radius = world.character.radius;
        const double drop = point.position.y - world.kill_height;
        const Bounds window{at - Vec3{radius, drop, radius}, at + Vec3{radius, world.character.height, radius}};
        // Each column starts with a bottomless span.
        CollisionGrids grids = geometry.rasterize(window, 2 * radius, true);
        if (grids.open_spans(0).size() <= grids.solid.columns()) starts.push_back(point.position);
    }
    return starts;
}

}  // namespace helipad::formats
