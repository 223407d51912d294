#include "server/formats/import/tiled/object_builder.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/level/extrusion.hpp"
#include "server/formats/import/tiled/collision_polygons.hpp"
#include "server/formats/import/tiled/element_reader.hpp"

namespace helipad::formats::tiled {
namespace {

bool has_area(Vec2 size) {
    return size.x > 0 && size.y > 0;
}

// In the object's own pixels.
TileFrame frame_of(const TiledObject& object, Vec2 tile_size) {
    const Tileset& tileset = *object.tile->tileset;
    Vec2 size = has_area(object.size) ? object.size : tileset.tile(object.tile->id).size;
    if (!has_area(size)) size = tile_size;
    return {*object.tile, {-tileset.alignment.x * size.x, (1 - tileset.alignment.y) * size.y}, size};
}

class ObjectBuilder {
public:
    ObjectBuilder(const ClassifiedObject& classified, Vec2 tile_size, ImportBudget& budget, ImportedLevel& level)
        : classified_(classified),
          object_(*classified.object),
          keys_(classified.keys),
          tile_size_(tile_size),
          plane_(*level.plane),
          budget_(budget),
          level_(level) {}

    void add_path() {
        std::vector<CurvePoint> anchors;
        for (const Vec2 point : object_.points) {
            const Vec2 at = to_map(point);
            anchors.push_back({.position = {at.x, at.y, 0}});
        }
        if (object_.shape == ObjectShape::polygon && !anchors.empty() &&
            anchors.front().position != anchors.back().position)
            anchors.push_back(anchors.front());
        constexpr double bake_interval = 5;
        for (std::size_t i = 1; i < anchors.size(); ++i)
            budget_.count_bytes(96 * baked_point_count(anchors[i - 1], anchors[i], bake_interval), object_.source);
        level_.paths.push_back({object_.source, std::make_shared<const Path>(classified_.name, plane_,
                                                                             std::move(anchors), bake_interval)});
    }

    // On a wall the feet are at the bottom of the object, and on a floor in its middle.
    void add_spawn_point() {
        std::vector<Vec2> corners = {{0, 0}, {object_.size.x, 0}, object_.size, {0, object_.size.y}};
        if (object_.tile) corners = frame_of(object_, tile_size_).whole_image().corners;
        for (Vec2& corner : corners) corner = to_map(corner);
        Vec2 feet = (corners[0] + corners[2]) * 0.5;
        if (plane_.kind == PlaneKind::wall) feet.y = std::ranges::max(corners, {}, &Vec2::y).y;
        const double yaw = take_number("yaw", -1000, plane_.yaw);
        level_.spawn_points.push_back({object_.source, {plane_.to_world(feet), yaw}});
    }

    void add_entity() {
        const double depth = take_number("depth", 0.01, 1);
        const std::vector<ObjectCollider> pieces = colliders(depth);
        if (pieces.empty()) return skip(invalid_polygon_message(), true);
        const std::size_t whole = level_.entities.size();
        sim::EntityDef def = def_of(pieces.front(), classified_.kind);
        if (def.kind == sim::EntityKind::helicopter) def.mass = 1;
        if (def.kind == sim::EntityKind::crate && plane_.kind == PlaneKind::wall) def.plane = plane_;
        level_.entities.push_back({object_.source, std::move(def), std::nullopt, dump_editor_json(keys_)});
        for (std::size_t i = 1; i < pieces.size(); ++i) {
            sim::EntityDef part = def_of(
                pieces[i], classified_.kind == sim::EntityKind::mob ? sim::EntityKind::mob : sim::EntityKind::solid);
            part.name = fmt::format("{}.{}", classified_.name, i);
            part.pose = inverse(pieces.front().placed.pose) * part.pose;
            level_.entities.push_back({object_.source, std::move(part), whole});
        }
    }

    void skip_unknown() {
        if (object_.shape == ObjectShape::text) return skip("text is for clients to draw", false);
        if (classified_.flags.solid == false) return skip("it is marked as not solid", false);
        const std::string cause = classified_.class_name.empty()
                                      ? "it has no class"
                                      : fmt::format("its class is \"{}\"", classified_.class_name);
        skip(cause +
                 "; to import it, give it or its layer the class solid, platform, crate, helicopter, mob, ladder "
                 "or spawn",
             false);
    }

private:
    struct ObjectCollider {
        PlacedShape placed;
        bool one_way = false;
    };

    void skip(std::string why, bool warning) { level_.skipped.push_back({object_.source, std::move(why), warning}); }

    // Games have such properties of their own, such as a depth to draw at.
    double take_number(const char* key, double least, double fallback) {
        if (!keys_.contains(key)) return fallback;
        const std::optional<double> number = as_number(keys_[key]);
        if (number && *number >= least) {
            keys_.erase(key);
            return *number;
        }
        skip(fmt::format("its \"{}\" is taken as the game's own, since Helipad's is a number from {}", key, least),
             true);
        return fallback;
    }

    [[nodiscard]] Vec2 to_map(Vec2 point) const { return object_to_parent(object_, point) + classified_.offset; }

    [[nodiscard]] sim::EntityDef def_of(const ObjectCollider& piece, sim::EntityKind kind) const {
        budget_.count_bytes(sizeof(LevelEntity) + classified_.name.size() + object_.source.place.size(),
                            object_.source);
        sim::EntityDef def;
        def.name = classified_.name;
        def.kind = kind;
        def.shape = piece.placed.shape;
        def.pose = piece.placed.pose;
        def.climbable = classified_.flags.climbable.value_or(false);
        // A character that keeps to a wall must be able to walk past a ladder.
        const bool passable = def.climbable && plane_.kind == PlaneKind::wall;
        const bool can_be_one_way =
            classified_.kind == sim::EntityKind::solid || classified_.kind == sim::EntityKind::platform;
        def.one_way = can_be_one_way && classified_.flags.one_way.value_or(piece.one_way || passable);
        return def;
    }

    std::vector<TilePolygon> outline() {
        if (!object_.tile) return object_outline(object_, plane_.pixels_per_meter / 16, budget_);
        const TileFrame frame = frame_of(object_, tile_size_);
        std::vector<TilePolygon> polygons = tile_outline(frame, budget_, level_.skipped);
        if (polygons.empty()) polygons.push_back(frame.whole_image());
        for (TilePolygon& polygon : polygons)
            for (Vec2& corner : polygon.corners) corner = object_to_parent(object_, corner);
        return polygons;
    }

    // The largest comes first.
    std::vector<ObjectCollider> colliders(double depth) {
        const bool is_plain =
            !object_.tile && object_.shape != ObjectShape::polygon && object_.shape != ObjectShape::polyline;
        if (is_plain && object_.shape == ObjectShape::ellipse && object_.size.x == object_.size.y && object_.size.x > 0)
            return {{extrude_circle(plane_, to_map(object_.size * 0.5), object_.size.x / 2, depth)}};
        std::vector<TilePolygon> polygons = is_plain && !has_area(object_.size) ? default_outline() : outline();
        std::ranges::stable_sort(polygons, std::ranges::greater{},
                                 [](const TilePolygon& polygon) { return std::abs(signed_area(polygon.corners)); });
        std::vector<ObjectCollider> pieces;
        for (TilePolygon& polygon : polygons) {
            for (Vec2& corner : polygon.corners) corner = corner + classified_.offset;
            if (auto placed = extrude_polygon(plane_, polygon.corners, depth))
                pieces.push_back({*placed, polygon.one_way});
        }
        return pieces;
    }

    // A point stands for one tile about it, and a rectangle without width or height for a line.
    std::vector<TilePolygon> default_outline() {
        TiledObject shape{.source = object_.source, .position = object_.position, .rotation = object_.rotation};
        if (object_.size == Vec2{}) {
            shape.position = object_to_parent(object_, tile_size_ * -0.5);
            shape.size = tile_size_;
        } else {
            shape.shape = ObjectShape::polyline;
            shape.points = {{0, 0}, object_.size};
        }
        return object_outline(shape, plane_.pixels_per_meter / 16, budget_);
    }

    const ClassifiedObject& classified_;
    const TiledObject& object_;
    Properties keys_;
    Vec2 tile_size_;
    const Plane& plane_;
    ImportBudget& budget_;
    ImportedLevel& level_;
};

}  // namespace

void add_object(const ClassifiedObject& classified, Vec2 tile_size, ImportBudget& budget, ImportedLevel& level) {
    ObjectBuilder builder(classified, tile_size, budget, level);
    switch (classified.role) {
        case ObjectRole::entity:
            return builder.add_entity();
        case ObjectRole::spawn_point:
            return builder.add_spawn_point();
        case ObjectRole::path:
            return builder.add_path();
        case ObjectRole::none:
            return builder.skip_unknown();
    }
}

}  // namespace helipad::formats::tiled
