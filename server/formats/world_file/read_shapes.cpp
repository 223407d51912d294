#include <utility>

#include <fmt/format.h>

#include "server/formats/world_file/imports.hpp"
#include "server/formats/world_file/mesh_tools.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/read_entity.hpp"
#include "server/sim/physics/convex_hull.hpp"

namespace helipad::formats {
namespace {

constexpr double max_pixels = 1e6;

void check_capsule(const TomlTable& table, double radius, double height) {
    if (height < 2 * radius)
        table.value_or_table("height").fail(
            fmt::format("a capsule's height includes its caps, so with a radius of {} it must be at least {}, not {}",
                        radius, 2 * radius, height));
}

// Pairs, or the flat list of a tile query.
Shape2D read_convex(const TomlValue& value) {
    const std::vector<TomlValue> items = value.list(2 * max_sensor_points);
    std::vector<Vec2> points;
    if (!items.empty() && items[0].is_list()) {
        for (const TomlValue& item : value.list(max_sensor_points))
            points.push_back(parse_vec2(item, plus_or_minus(max_pixels)));
    } else {
        if (items.size() % 2 != 0) value.fail("has an odd count of numbers; each point needs an x and a y");
        for (std::size_t i = 0; i < items.size(); i += 2)
            points.push_back({parse_number(items[i], plus_or_minus(max_pixels)),
                              parse_number(items[i + 1], plus_or_minus(max_pixels))});
    }
    Shape2D hull = Shape2D::convex(std::move(points));
    if (hull.corners.size() < 3) value.fail("needs three points that do not lie on one line");
    return hull;
}

Shape2D read_local_shape2d(const TomlTable& table) {
    constexpr NumberRange sizes{0.001, max_pixels};
    double radius = 8;
    double height = 32;
    Vec2 size{16, 16};
    table.read("radius", radius, sizes);
    table.read("height", height, sizes);
    table.read("size", size, sizes);
    const auto type = table.find("type");
    switch (type ? parse_choice(*type, {"circle", "rectangle", "capsule", "convex"}) : 0) {
        case 0:
            table.warn_if_present({"size", "height", "points"}, "on a circle");
            return Shape2D::circle(radius);
        case 1:
            table.warn_if_present({"radius", "height", "points"}, "on a rectangle");
            return Shape2D::rectangle(size);
        case 2:
            table.warn_if_present({"size", "points"}, "on a capsule");
            check_capsule(table, radius, height);
            return Shape2D::capsule(radius, height);
        default:
            table.warn_if_present({"size", "radius", "height"}, "on a convex shape");
            return read_convex(table.require("points"));
    }
}

std::vector<Vec3> parse_points(const TomlValue& value, std::size_t limit, double max_size) {
    std::vector<Vec3> points;
    for (const TomlValue& point : value.list(limit)) points.push_back(parse_vec3(point, plus_or_minus(max_size / 2)));
    return points;
}

Shape read_hull(const TomlValue& value, double max_size) {
    const std::optional<Shape> hull = sim::convex_hull(parse_points(value, max_convex_points, max_size));
    if (!hull) value.fail("needs four points that do not lie in one plane");
    return *hull;
}

Triangle parse_triangle(const TomlValue& value, std::size_t vertices) {
    const std::vector<TomlValue> corners = value.is_list() ? value.list(max_values) : std::vector<TomlValue>{};
    if (corners.size() != 3) value.fail("each triangle is a list of 3 positions in vertices, such as [0, 1, 2]");
    Triangle triangle{};
    std::ranges::transform(corners, triangle.begin(), [&](const TomlValue& corner) {
        const std::int64_t number = corner.integer();
        if (number < 0 || std::cmp_greater_equal(number, vertices))
            corner.fail(fmt::format("there is no vertex {}; the {} vertices count from 0", number, vertices));
        return static_cast<std::uint32_t>(number);
    });
    return triangle;
}

Shape read_mesh(const TomlTable& table, double max_size) {
    Mesh mesh{.vertices = parse_points(table.require("vertices"), max_values, max_size)};
    const TomlValue triangles = table.require("triangles");
    for (const TomlValue& triangle : triangles.list(max_triangles))
        mesh.triangles.push_back(parse_triangle(triangle, mesh.vertices.size()));
    mesh = without_degenerate_triangles(mesh);
    if (mesh.triangles.empty()) triangles.fail("needs a triangle that has an area");
    return mesh_shape(std::move(mesh));
}

// Everything in the file, about the file's origin.
Mesh merged_meshes(const ImportedLevel& level) {
    Mesh whole;
    for (const LevelEntity& entity : level.entities) {
        const Pose pose = entity.parent ? level.entities[*entity.parent].def.pose * entity.def.pose : entity.def.pose;
        const std::shared_ptr<const Mesh> mesh = triangulate(entity.def.shape);
        const auto first = static_cast<std::uint32_t>(whole.vertices.size());
        for (const Vec3 vertex : mesh->vertices) whole.vertices.push_back(pose * vertex);
        for (const auto& [a, b, c] : mesh->triangles) whole.triangles.push_back({first + a, first + b, first + c});
        if (whole.triangles.size() > max_triangles)
            fail_at(entity.source, fmt::format("the file passes the limit of {} triangles", max_triangles));
    }
    return without_degenerate_triangles(whole);
}

Shape read_mesh_file(const TomlValue& value, WorldDraft& draft, double max_size) {
    const std::filesystem::path file = resolve_file(value, draft, "a glTF file");
    if (!is_gltf(file)) value.fail("must name a .glb or .gltf file; a whole scene or map goes in an [[import]]");
    Shape& shape = draft.mesh_files[file];
    if (!shape.mesh) {
        try {
            shape = mesh_shape(merged_meshes(import_level({.file = file}, *draft.files)));
        } catch (const InputError& error) {
            value.fail(error.what());
        }
    }
    if (shape.mesh->triangles.empty()) value.fail(in_quotes(value.text()) + " holds no triangles");
    if (!(max_extent(shape) <= max_size))
        value.fail(fmt::format("is {:.6g} m across, past the limit of {}", max_extent(shape), max_size));
    return shape;
}

Shape read_hull_or_mesh(const TomlTable& table, WorldDraft& draft, bool convex, double max_size) {
    table.warn_if_present({"size", "radius", "height"}, "on a convex shape or a mesh");
    if (const auto file = table.find("file")) {
        table.warn_if_present({"points", "vertices", "triangles"}, "beside file");
        const Shape mesh = read_mesh_file(*file, draft, max_size);
        return convex ? hull_of(mesh, draft) : mesh;
    }
    if (convex) {
        table.warn_if_present({"vertices", "triangles"}, "on a convex shape, which takes points");
        return read_hull(table.require("points"), max_size);
    }
    table.warn_if_present({"points"}, "on a mesh, which takes vertices and triangles");
    return read_mesh(table, max_size);
}

}  // namespace

void read_shape(const TomlValue& value, WorldDraft& draft, Shape& shape, double max_size) {
    const TomlTable table(value, {"type", "size", "radius", "height", "points", "vertices", "triangles", "file"});
    const Shape before = shape;
    if (shape.mesh) shape = {.size = shape.size};
    if (const auto type = table.find("type"))
        shape.type =
            static_cast<ShapeType>(parse_choice(*type, {"box", "sphere", "capsule", "cylinder", "convex", "mesh"}));
    if (shape.type == ShapeType::convex || shape.type == ShapeType::mesh) {
        const bool convex = shape.type == ShapeType::convex;
        const bool keeps_points = before.mesh && value.keys().size() == 1;
        if (keeps_points) {
            shape = convex ? hull_of(before, draft) : before;
        } else {
            shape = read_hull_or_mesh(table, draft, convex, max_size);
        }
        return;
    }
    for (const std::string_view key : {"points", "vertices", "triangles", "file"})
        if (const auto found = table.find(key)) found->fail(R"(needs type = "convex" or type = "mesh" beside it)");
    table.read("size", shape.size, {min_size, max_size});
    table.read("radius", shape.radius, {min_size, max_size / 2});
    table.read("height", shape.height, {min_size, max_size});
    if (shape.type == ShapeType::box) {
        table.warn_if_present({"radius", "height"}, "on a box, which takes a size; is its type missing?");
        return;
    }
    table.warn_if_present({"size"}, "on a round shape, which takes a radius");
    if (shape.type == ShapeType::sphere) table.warn_if_present({"height"}, "on a sphere");
    if (shape.type == ShapeType::capsule) check_capsule(table, shape.radius, shape.height);
}

Shape2D read_shape2d(const TomlValue& value) {
    const TomlTable table(value, {"type", "radius", "size", "height", "points", "position", "rotation"});
    Vec2 position;
    double rotation = 0;
    table.read("position", position, plus_or_minus(max_pixels));
    table.read_angle("rotation", rotation);
    return read_local_shape2d(table).transformed(position, rotation, 1);
}

}  // namespace helipad::formats
