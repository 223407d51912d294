#include "server/formats/standing_place.hpp"

#include <array>
#include <tuple>
#include <vector>

#include "server/formats/extent.hpp"
#include "server/formats/footing.hpp"
#include "server/formats/meshes.hpp"
#include "server/formats/sections.hpp"

namespace helipad::formats {
namespace {

// The part of a world that is searched at a time, in columns and in characters' heights.
constexpr double window_on_wall = 512;
constexpr double window_on_floor = 160;
constexpr double window_height = 48;

struct Fields {
    Heightfield solid, ledges;

    Heightfield& of(bool one_way) { return one_way ? ledges : solid; }
    std::vector<Heightfield::Gap> gaps(double height) { return solid.gaps(height, ledges); }
};

// What characters collide with, in the axes of their wall if they keep to one.
class Scenery {
public:
    explicit Scenery(const sim::WorldDef& world) : world_(world), entities_(placed_entities(world)) {
        if (const auto& wall = world.character.plane) frame_ = {wall->origin, yaw_rotation(wall->yaw)};
        std::erase_if(entities_, [](const Placed& entity) {
            return entity.whole->kind == sim::Kind::mob || entity.def->climbable;
        });
    }

    [[nodiscard]] const Pose& frame() const { return frame_; }

    // A box around each entity, and around the solid cells of each chunk.
    [[nodiscard]] std::vector<Bounds> pieces() const {
        std::vector<Bounds> found;
        found.reserve(entities_.size());
        for (const Placed& entity : entities_) found.push_back(local(entity.bounds));
        for (const TileLayer& layer : world_.tile_layers) {
            for (const auto& [chunk, cells] : layer.chunks) {
                std::optional<Bounds> solid;  // in cells
                for_each_tile(layer, chunk, cells, [&](Cell cell, const Tile& tile) {
                    const Vec3 at{static_cast<double>(cell.x), static_cast<double>(cell.y), 0};
                    if (tile.solid) extend(solid, {at, at});
                });
                const auto cell_at = [](Vec3 at) { return Cell{static_cast<int>(at.x), static_cast<int>(at.y)}; };
                if (solid) found.push_back(local(layer.block(cell_at(solid->min), cell_at(solid->max))));
            }
        }
        return found;
    }

    // With `anything`, what moves and the back of a surface do for ground too.
    [[nodiscard]] Fields fields_in(const Bounds& window, double cell, bool anything) const {
        const Heightfield empty(window, cell, anything ? -1 : std::cos(world_.character.max_slope));
        Fields fields{empty, empty};
        for (const Placed& entity : entities_) {
            if (!overlaps(local(entity.bounds), window)) continue;
            const sim::EntityDef& whole = *entity.whole;
            const bool fixed =
                whole.kind == sim::Kind::solid || (whole.kind == sim::Kind::platform && !whole.follow && !whole.track &&
                                                   whole.velocity == Vec3{} && whole.spin == Vec3{});
            const Shape& shape = entity.def->shape;
            fields.of(entity.def->one_way && fixed)
                .add_mesh(*surface_of(shape), inverse(frame_) * entity.pose, shape.type != ShapeType::mesh,
                          fixed || anything);
        }
        for (const TileLayer& layer : world_.tile_layers) {
            for (const auto& [chunk, cells] : layer.chunks) {
                if (!overlaps(local(layer.chunk_bounds(chunk)), window)) continue;
                for_each_tile(layer, chunk, cells,
                              [&](Cell at, const Tile& tile) { add_tile(fields, layer, at, tile); });
            }
        }
        return fields;
    }

private:
    [[nodiscard]] Bounds local(const TileLayer::Block& block) const {
        return bounds_of(block.shape, inverse(frame_) * block.pose);
    }
    [[nodiscard]] Bounds local(const Bounds& box) const {
        return local(TileLayer::Block{{.size = box.max - box.min}, {lerp(box.min, box.max, 0.5), {}}});
    }

    void add_tile(Fields& fields, const TileLayer& layer, Cell cell, const Tile& tile) const {
        if (!tile.solid) return;
        if (tile.polygons.empty()) fields.solid.add_box(local(layer.block(cell, cell)), true);
        const Vec3 sweep = layer.plane.normal() * layer.depth;
        const Vec3 back = layer.plane.kind == PlaneKind::wall ? sweep / 2 : Vec3{};
        const Vec2 origin = layer.rect_of(cell, cell).min;
        for (const TilePolygon& polygon : tile.polygons) {
            std::vector<Vec3> corners;
            corners.reserve(polygon.corners.size());
            for (const Vec2 corner : polygon.corners) corners.push_back(layer.plane.to_world(origin + corner) - back);
            fields.of(polygon.one_way).add_mesh(prism(corners, sweep), inverse(frame_), true, true);
        }
    }

    const sim::WorldDef& world_;
    std::vector<Placed> entities_;
    Pose frame_;
};

// As much of `all` as fits in `size`, about `centre`.
Bounds window_about(Vec3 centre, Vec3 size, const Bounds& all) {
    Bounds window = all;
    for (double Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        if (all.max.*axis - all.min.*axis <= size.*axis) continue;
        window.min.*axis = std::clamp(centre.*axis - size.*axis / 2, all.min.*axis, all.max.*axis - size.*axis);
        window.max.*axis = window.min.*axis + size.*axis;
    }
    return window;
}

// The tops of the pieces about which to search: where a side-scroller starts or in the thick of things, and then
// higher.
std::array<Vec3, 2> centres_among(const std::vector<Bounds>& pieces, bool wall) {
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

std::optional<Vec3> find_standing_place(const sim::WorldDef& world) {
    const Scenery scenery(world);
    const sim::CharacterDef& character = world.character;
    const bool wall = character.plane.has_value();
    const std::vector<Bounds> pieces = scenery.pieces();
    if (pieces.empty()) return std::nullopt;
    Bounds all = pieces.front();
    for (const Bounds& piece : pieces) all = merged(all, piece);
    all.max.y += 2 * character.height;

    const double columns = wall ? window_on_wall : window_on_floor;
    const auto search = [&](Bounds window, double cell, bool anything) -> std::optional<Vec3> {
        if (wall) std::tie(window.min.z, window.max.z) = std::pair(-cell / 2, cell / 2);
        Fields fields = scenery.fields_in(window, cell, anything);
        const std::optional<Vec3> feet =
            best_footing(fields.solid, fields.gaps(character.height), character, world.gravity);
        if (!feet || !out_of_bounds(world, scenery.frame() * *feet).empty()) return std::nullopt;
        return scenery.frame() * *feet;
    };
    const double fine = character.radius;
    const double coarse = std::max({all.max.x - all.min.x, all.max.z - all.min.z, fine * columns}) / columns;
    const Vec3 size{fine * columns, wall ? window_height * character.height : 2 * max_distance, fine * columns};
    for (const bool anything : {false, true}) {
        for (const Vec3 centre : centres_among(pieces, wall))
            if (const auto feet = search(window_about(centre, size, all), fine, anything)) return feet;
        if (const auto feet = search(all, coarse, anything)) return feet;
    }
    return std::nullopt;
}

bool can_stand_at(const sim::WorldDef& world, Vec3 feet) {
    constexpr double longest_drop = 10;
    constexpr double sunk = 0.05;
    const Scenery scenery(world);
    const Vec3 at = inverse(scenery.frame()) * feet;
    const double radius = world.character.radius;
    const double height = world.character.height;
    const Bounds window{at - Vec3{radius, longest_drop, radius}, at + Vec3{radius, 2 * height, radius}};
    return std::ranges::any_of(scenery.fields_in(window, 2 * radius, true).gaps(height), [&](const auto& gap) {
        return gap.standable && gap.floor <= at.y + sunk && gap.ceiling >= at.y + height;
    });
}

}  // namespace helipad::formats
