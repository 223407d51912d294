#include "server/formats/tiled/entities.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/level/flat.hpp"
#include "server/formats/level/json_text.hpp"
#include "server/formats/tiled/fields.hpp"
#include "server/formats/tiled/outlines.hpp"

namespace helipad::formats::tiled {
namespace {

bool has_area(Vec2 size) {
    return size.x > 0 && size.y > 0;
}

// In the object's own pixels.
TileFrame frame_of(const Object& object, Vec2 tile_size) {
    const Tileset& tileset = *object.tile->tileset;
    Vec2 size = has_area(object.size) ? object.size : tileset.tile(object.tile->id).size;
    if (!has_area(size)) size = tile_size;
    return {*object.tile, {-tileset.alignment.x * size.x, (1 - tileset.alignment.y) * size.y}, size};
}

class ThingBuilder {
public:
    ThingBuilder(const Thing& thing, Vec2 tile_size, Budget& budget, Level& level)
        : thing_(thing),
          object_(*thing.object),
          keys_(thing.keys),
          tile_size_(tile_size),
          plane_(*level.plane),
          budget_(budget),
          level_(level) {}

    void add_path() {
        std::vector<Anchor> anchors;
        for (const Vec2 point : object_.points) {
            const Vec2 at = in_map(point);
            anchors.push_back({.position = {at.x, at.y, 0}});
        }
        if (object_.form == Form::polygon && !anchors.empty() && anchors.front().position != anchors.back().position)
            anchors.push_back(anchors.front());
        constexpr double bake_interval = 5;
        for (std::size_t i = 1; i < anchors.size(); ++i)
            budget_.spend_bytes(96 * baked_point_count(anchors[i - 1], anchors[i], bake_interval), object_.source);
        level_.paths.push_back(
            {object_.source, std::make_shared<const Path>(thing_.name, plane_, std::move(anchors), bake_interval)});
    }

    // On a wall the feet are at the bottom of the object, and on a floor in its middle.
    void add_spawn_point() {
        std::vector<Vec2> corners = {{0, 0}, {object_.size.x, 0}, object_.size, {0, object_.size.y}};
        if (object_.tile) corners = frame_of(object_, tile_size_).whole_image().corners;
        for (Vec2& corner : corners) corner = in_map(corner);
        Vec2 feet = (corners[0] + corners[2]) * 0.5;
        if (plane_.kind == PlaneKind::wall) feet.y = std::ranges::max(corners, {}, &Vec2::y).y;
        const double yaw = take_number("yaw", -1000, plane_.yaw);
        level_.spawn_points.push_back({object_.source, {plane_.to_world(feet), yaw}});
    }

    void add_entity() {
        const double depth = take_number("depth", 0.01, 1);
        const std::vector<Piece> pieces = solids(depth);
        if (pieces.empty()) return skip(unusable_polygon(), true);
        const std::size_t whole = level_.entities.size();
        sim::EntityDef def = def_of(pieces.front(), thing_.kind);
        if (def.kind == sim::Kind::helicopter) def.mass = 1;
        if (def.kind == sim::Kind::crate && plane_.kind == PlaneKind::wall) def.plane = plane_;
        level_.entities.push_back({object_.source, std::move(def), std::nullopt, editor_json_text(keys_)});
        for (std::size_t i = 1; i < pieces.size(); ++i) {
            sim::EntityDef part = def_of(pieces[i], thing_.kind == sim::Kind::mob ? sim::Kind::mob : sim::Kind::solid);
            part.name = fmt::format("{}.{}", thing_.name, i);
            part.pose = inverse(pieces.front().placed.pose) * part.pose;
            level_.entities.push_back({object_.source, std::move(part), whole});
        }
    }

    void skip_unknown() {
        if (object_.form == Form::text) return skip("text is for clients to draw", false);
        if (thing_.traits.solid == false) return skip("it is marked as not solid", false);
        const std::string cause =
            thing_.class_name.empty() ? "it has no class" : fmt::format("its class is \"{}\"", thing_.class_name);
        skip(cause +
                 "; to import it, give it or its layer the class solid, platform, crate, helicopter, mob, ladder "
                 "or spawn",
             false);
    }

private:
    struct Piece {
        PlacedShape placed;
        bool one_way = false;
    };

    void skip(std::string why, bool warning) { level_.skipped.push_back({object_.source, std::move(why), warning}); }

    // Games have such properties of their own, such as a depth to draw at.
    double take_number(const char* key, double least, double fallback) {
        if (!keys_.contains(key)) return fallback;
        const std::optional<double> number = number_in(keys_[key]);
        if (number && *number >= least) {
            keys_.erase(key);
            return *number;
        }
        skip(fmt::format("its \"{}\" is taken as the game's own, since Helipad's is a number from {}", key, least),
             true);
        return fallback;
    }

    [[nodiscard]] Vec2 in_map(Vec2 point) const { return placed_by(object_, point) + thing_.offset; }

    [[nodiscard]] sim::EntityDef def_of(const Piece& piece, sim::Kind kind) const {
        budget_.spend_bytes(sizeof(LevelEntity) + thing_.name.size() + object_.source.place.size(), object_.source);
        sim::EntityDef def;
        def.name = thing_.name;
        def.kind = kind;
        def.shape = piece.placed.shape;
        def.pose = piece.placed.pose;
        def.climbable = thing_.traits.climbable.value_or(false);
        // A character that keeps to a wall must be able to walk past a ladder.
        const bool passable = def.climbable && plane_.kind == PlaneKind::wall;
        const bool can_be_one_way = thing_.kind == sim::Kind::solid || thing_.kind == sim::Kind::platform;
        def.one_way = can_be_one_way && thing_.traits.one_way.value_or(piece.one_way || passable);
        return def;
    }

    std::vector<TilePolygon> outline() {
        if (!object_.tile) return object_outline(object_, plane_.pixels_per_meter / 16, budget_);
        const TileFrame frame = frame_of(object_, tile_size_);
        std::vector<TilePolygon> polygons = tile_outline(frame, budget_, level_.skipped);
        if (polygons.empty()) polygons.push_back(frame.whole_image());
        for (TilePolygon& polygon : polygons)
            for (Vec2& corner : polygon.corners) corner = placed_by(object_, corner);
        return polygons;
    }

    // The largest comes first.
    std::vector<Piece> solids(double depth) {
        const bool is_plain = !object_.tile && object_.form != Form::polygon && object_.form != Form::polyline;
        if (is_plain && object_.form == Form::ellipse && object_.size.x == object_.size.y && object_.size.x > 0)
            return {{extruded_circle(plane_, in_map(object_.size * 0.5), object_.size.x / 2, depth)}};
        std::vector<TilePolygon> polygons = is_plain && !has_area(object_.size) ? stand_in() : outline();
        std::ranges::stable_sort(polygons, std::ranges::greater{},
                                 [](const TilePolygon& polygon) { return std::abs(signed_area(polygon.corners)); });
        std::vector<Piece> pieces;
        for (TilePolygon& polygon : polygons) {
            for (Vec2& corner : polygon.corners) corner = corner + thing_.offset;
            if (auto placed = extruded(plane_, polygon.corners, depth)) pieces.push_back({*placed, polygon.one_way});
        }
        return pieces;
    }

    // A point stands for one tile about it, and a rectangle without width or height for a line.
    std::vector<TilePolygon> stand_in() {
        Object shape{.source = object_.source, .position = object_.position, .rotation = object_.rotation};
        if (object_.size == Vec2{}) {
            shape.position = placed_by(object_, tile_size_ * -0.5);
            shape.size = tile_size_;
        } else {
            shape.form = Form::polyline;
            shape.points = {{0, 0}, object_.size};
        }
        return object_outline(shape, plane_.pixels_per_meter / 16, budget_);
    }

    const Thing& thing_;
    const Object& object_;
    Properties keys_;
    Vec2 tile_size_;
    const Plane& plane_;
    Budget& budget_;
    Level& level_;
};

}  // namespace

void add_thing(const Thing& thing, Vec2 tile_size, Budget& budget, Level& level) {
    ThingBuilder builder(thing, tile_size, budget, level);
    switch (thing.role) {
        case Role::entity:
            return builder.add_entity();
        case Role::spawn_point:
            return builder.add_spawn_point();
        case Role::path:
            return builder.add_path();
        case Role::none:
            return builder.skip_unknown();
    }
}

}  // namespace helipad::formats::tiled
