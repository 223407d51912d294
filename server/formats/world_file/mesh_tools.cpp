#include "server/formats/world_file/mesh_tools.hpp"

#include <numbers>
#include <unordered_map>

#include <fmt/format.h>

#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/read_entity.hpp"
#include "server/sim/physics/convex_hull.hpp"

namespace helipad::formats {
namespace {

Mesh submesh(const Mesh& whole, std::span<const Triangle> triangles) {
    Mesh mesh;
    std::unordered_map<std::uint32_t, std::uint32_t> numbers;
    mesh.triangles.reserve(triangles.size());
    for (Triangle triangle : triangles) {
        for (std::uint32_t& corner : triangle) {
            const auto [entry, is_new] = numbers.try_emplace(corner, mesh.vertices.size());
            if (is_new) mesh.vertices.push_back(whole.vertices[corner]);
            corner = entry->second;
        }
        mesh.triangles.push_back(triangle);
    }
    return mesh;
}

// Halves the triangles along their longest axis, until each piece is within the limit.
void split_spatially(const Mesh& whole, std::span<Triangle> triangles, std::vector<Shape>& pieces) {
    const std::size_t count = (triangles.size() + max_mesh_triangles - 1) / max_mesh_triangles;
    if (count == 1) {
        std::ranges::sort(triangles);
        pieces.push_back(mesh_shape(submesh(whole, triangles)));
        return;
    }
    const auto place = [&](const Triangle& t) {
        return whole.vertices[t[0]] + whole.vertices[t[1]] + whole.vertices[t[2]];
    };
    Bounds bounds{place(triangles[0]), place(triangles[0])};
    for (const Triangle& triangle : triangles) bounds = merged(bounds, {place(triangle), place(triangle)});
    const Vec3 size = bounds.max - bounds.min;
    double Vec3::* axis = size.y > size.x ? &Vec3::y : &Vec3::x;
    if (size.z > size.*axis) axis = &Vec3::z;
    const std::size_t first = triangles.size() * (count / 2) / count;
    std::ranges::nth_element(triangles, triangles.begin() + static_cast<std::ptrdiff_t>(first), {},
                             [&](const Triangle& triangle) { return std::pair(place(triangle).*axis, triangle); });
    split_spatially(whole, triangles.first(first), pieces);
    split_spatially(whole, triangles.subspan(first), pieces);
}

// The entity keeps the piece nearest to its origin. The others are parts where they may have to move with it.
std::vector<sim::EntityDef> split_mesh_entity(sim::EntityDef& entity, const sim::EntityDef& whole,
                                              NameRegistry& names) {
    std::vector<Triangle> triangles = entity.shape.mesh->triangles;
    std::vector<Shape> pieces;
    split_spatially(*entity.shape.mesh, triangles, pieces);
    std::swap(pieces.front(), *std::ranges::min_element(pieces, {}, max_extent));
    entity.shape = pieces.front();

    const bool as_parts = whole.kind == sim::EntityKind::platform || whole.script;
    const Pose on_whole = &entity == &whole ? Pose{} : entity.pose;
    std::vector<sim::EntityDef> others;
    for (Shape& piece : std::span(pieces).subspan(1)) {
        const Pose pose = on_whole * Pose{recentre(piece), {}};
        others.push_back({.name = names.add_unique(entity.name),
                          .shape = piece,
                          .parent = as_parts ? whole.name : "",
                          .pose = as_parts ? pose : whole.pose * pose,
                          .surface = entity.surface,
                          .filter = whole.filter,
                          .carries = entity.carries,
                          .climbable = entity.climbable,
                          .one_way = entity.one_way,
                          .always_visible = !as_parts && whole.always_visible,
                          .color = entity.color,
                          .disabled_times = entity.disabled_times});
    }
    return others;
}

// Rings about Y from the bottom up, each a radius and a height.
Mesh lathe(std::span<const Vec2> rings) {
    constexpr std::uint32_t sides = 12;
    Mesh mesh;
    for (const Vec2 ring : rings) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (std::uint32_t side = 0; side < sides; ++side) {
            const double angle = 2 * std::numbers::pi * side / sides;
            mesh.vertices.push_back({ring.x * std::sin(angle), ring.y, ring.x * std::cos(angle)});
            if (first == 0) continue;
            const std::uint32_t here = first + side;
            const std::uint32_t next = first + (side + 1) % sides;
            mesh.triangles.push_back({here - sides, next - sides, next});
            mesh.triangles.push_back({here - sides, next, here});
        }
    }
    return without_degenerate_triangles(mesh);
}

Mesh triangulate_round_shape(const Shape& shape) {
    const double r = shape.radius;
    const double top = shape.type == ShapeType::sphere ? r : shape.height / 2;
    if (shape.type == ShapeType::cylinder) return lathe({{{0, -top}, {r, -top}, {r, top}, {0, top}}});
    const double slant = r * std::numbers::sqrt2 / 2;
    const double waist = top - r;
    return lathe({{{0, -top}, {slant, -waist - slant}, {r, -waist}, {r, waist}, {slant, waist + slant}, {0, top}}});
}

}  // namespace

void convert_and_split_meshes(WorldDraft& draft, const EntityErrorCallback& fail_entity) {
    std::vector<sim::EntityDef>& entities = draft.world.entities.edit();
    std::map<std::string, std::size_t> parts;
    for (const sim::EntityDef& entity : entities) ++parts[entity.parent];
    std::vector<sim::EntityDef> added;
    std::size_t triangles = 0;
    for (std::size_t i = 0; i < entities.size(); ++i) {
        sim::EntityDef& entity = entities[i];
        const sim::EntityDef& whole = entity.parent.empty() ? entity : entities[draft.entities.index_of(entity.parent)];
        if (entity.shape.type != ShapeType::mesh) continue;
        if (needs_hull(whole.kind) || needs_hull(entity.kind)) {
            entity.shape = hull_of(entity.shape, draft);
            continue;
        }
        triangles += entity.shape.mesh->triangles.size();
        if (triangles > max_triangles)
            fail_entity(
                i, "shape",
                fmt::format("the meshes pass the limit of {} triangles in all; use simpler ones to collide with",
                            max_triangles));
        if (entity.shape.mesh->triangles.size() <= max_mesh_triangles) continue;
        for (sim::EntityDef& piece : split_mesh_entity(entity, whole, draft.entities)) {
            if (!piece.parent.empty() && ++parts[piece.parent] > max_parts)
                fail_entity(i, "shape",
                            fmt::format("in pieces of {} triangles, it takes {} past the limit of {} parts",
                                        max_mesh_triangles, in_quotes(whole.name), max_parts));
            added.push_back(std::move(piece));
        }
    }
    std::ranges::move(added, std::back_inserter(entities));
}

Shape hull_of(const Shape& shape, WorldDraft& draft) {
    if (shape.type == ShapeType::convex) return shape;
    if (const auto known = draft.hulls.find(shape.mesh); known != draft.hulls.end()) return known->second;
    std::optional<Shape> hull = sim::convex_hull(shape.mesh->vertices);
    if (!hull) {
        std::vector<Vec3> thick;
        for (const Vec3 vertex : shape.mesh->vertices)
            for (const Vec3 way : {Vec3{1, 1, 1}, Vec3{1, -1, -1}, Vec3{-1, 1, -1}, Vec3{-1, -1, 1}})
                thick.push_back(vertex + way * (min_size / 2));
        hull = sim::convex_hull(thick);
    }
    const Shape box{.size = shape.size + Vec3{min_size, min_size, min_size}};
    return draft.hulls[shape.mesh] = hull.value_or(box);
}

Vec3 recentre(Shape& shape) {
    const Bounds bounds = bounds_around(shape.mesh->vertices);
    const Vec3 middle = lerp(bounds.min, bounds.max, 0.5);
    if (middle == Vec3{}) return middle;
    Mesh mesh = *shape.mesh;
    for (Vec3& vertex : mesh.vertices) vertex -= middle;
    shape = shape.type == ShapeType::mesh ? mesh_shape(std::move(mesh)) : convex_shape(std::move(mesh));
    return middle;
}

Mesh without_degenerate_triangles(const Mesh& mesh) {
    constexpr double least_area = 1e-12;
    std::vector<Triangle> kept;
    std::ranges::copy_if(mesh.triangles, std::back_inserter(kept), [&](const Triangle& triangle) {
        const Vec3 corner = mesh.vertices[triangle[0]];
        return length(cross(mesh.vertices[triangle[1]] - corner, mesh.vertices[triangle[2]] - corner)) > least_area;
    });
    return submesh(mesh, kept);
}

std::shared_ptr<const Mesh> triangulate(const Shape& shape) {
    if (shape.mesh) return shape.mesh;
    if (shape.type != ShapeType::box) return std::make_shared<const Mesh>(triangulate_round_shape(shape));
    const auto [x, y, z] = shape.size / 2;
    return std::make_shared<const Mesh>(prism({{{-x, -y, -z}, {x, -y, -z}, {x, -y, z}, {-x, -y, z}}}, {0, 2 * y, 0}));
}

Mesh prism(std::span<const Vec3> corners, Vec3 sweep) {
    const auto count = static_cast<std::uint32_t>(corners.size());
    Mesh mesh{.vertices = {corners.begin(), corners.end()}};
    Vec3 area;
    for (std::uint32_t i = 2; i < count; ++i) area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    if (dot(area, sweep) < 0) std::ranges::reverse(mesh.vertices);
    for (std::uint32_t i = 0; i < count; ++i) {
        mesh.vertices.push_back(mesh.vertices[i] + sweep);
        const std::uint32_t next = (i + 1) % count;
        mesh.triangles.push_back({i, next, count + next});
        mesh.triangles.push_back({i, count + next, count + i});
        if (i == 0 || next == 0) continue;
        mesh.triangles.push_back({0, next, i});
        mesh.triangles.push_back({count, count + i, count + next});
    }
    return mesh;
}

double max_extent(const Shape& shape) {
    const Vec3 half = bounds_of(shape, {}).max;
    return 2 * std::max({half.x, half.y, half.z});
}

Bounds bounds_around(std::span<const Vec3> points) {
    Bounds bounds{points.front(), points.front()};
    for (const Vec3 point : points) bounds = merged(bounds, {point, point});
    return bounds;
}

}  // namespace helipad::formats
