#include <fmt/format.h>

#include "server/formats/entity.hpp"

namespace helipad::formats {
namespace {

constexpr double max_pixels = 1e6;

void check_capsule(const Table& table, double radius, double height) {
    if (height < 2 * radius)
        table.blame("height").fail(
            fmt::format("a capsule's height includes its caps, so with a radius of {} it must be at least {}, not {}",
                        radius, 2 * radius, height));
}

// Pairs, or the flat list of a tile query.
Shape2D read_convex(const Value& value) {
    const std::vector<Value> items = value.list(2 * max_sensor_points);
    std::vector<Vec2> points;
    if (!items.empty() && items[0].is_list()) {
        for (const Value& item : value.list(max_sensor_points)) points.push_back(vec2_in(item, within(max_pixels)));
    } else {
        if (items.size() % 2 != 0) value.fail("has an odd count of numbers; each point needs an x and a y");
        for (std::size_t i = 0; i < items.size(); i += 2)
            points.push_back({number_in(items[i], within(max_pixels)), number_in(items[i + 1], within(max_pixels))});
    }
    Shape2D hull = Shape2D::convex(std::move(points));
    if (hull.corners.size() < 3) value.fail("needs three points that do not lie on one line");
    return hull;
}

Shape2D read_unplaced(const Table& table) {
    constexpr Range sizes{0.001, max_pixels};
    double radius = 8;
    double height = 32;
    Vec2 size{16, 16};
    table.read("radius", radius, sizes);
    table.read("height", height, sizes);
    table.read("size", size, sizes);
    const auto type = table.find("type");
    switch (type ? word_among(*type, {"circle", "rectangle", "capsule", "convex"}) : 0) {
        case 0:
            table.unused({"size", "height", "points"}, "on a circle");
            return Shape2D::circle(radius);
        case 1:
            table.unused({"radius", "height", "points"}, "on a rectangle");
            return Shape2D::rectangle(size);
        case 2:
            table.unused({"size", "points"}, "on a capsule");
            check_capsule(table, radius, height);
            return Shape2D::capsule(radius, height);
        default:
            table.unused({"size", "radius", "height"}, "on a convex shape");
            return read_convex(table.require("points"));
    }
}

}  // namespace

void read_shape(const Value& value, Shape& shape, double max_size) {
    const Table table(value, {"type", "size", "radius", "height"});
    if (const auto type = table.find("type"))
        shape.type = static_cast<ShapeType>(word_among(*type, {"box", "sphere", "capsule", "cylinder"}));
    table.read("size", shape.size, {min_size, max_size});
    table.read("radius", shape.radius, {min_size, max_size / 2});
    table.read("height", shape.height, {min_size, max_size});
    if (shape.type == ShapeType::box) {
        table.unused({"radius", "height"}, "on a box, which takes a size; is its type missing?");
        return;
    }
    table.unused({"size"}, "on a round shape, which takes a radius");
    if (shape.type == ShapeType::sphere) table.unused({"height"}, "on a sphere");
    if (shape.type == ShapeType::capsule) check_capsule(table, shape.radius, shape.height);
}

Shape2D read_shape2d(const Value& value) {
    const Table table(value, {"type", "radius", "size", "height", "points", "position", "rotation"});
    Vec2 position;
    double rotation = 0;
    table.read("position", position, within(max_pixels));
    table.read_angle("rotation", rotation);
    return read_unplaced(table).placed(position, rotation, 1);
}

}  // namespace helipad::formats
