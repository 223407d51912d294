#include "server/formats/svg/draw_world.hpp"

#include <fmt/format.h>

#include "server/formats/svg/draw_tiles.hpp"
#include "server/formats/world_file/mesh_tools.hpp"
#include "server/formats/world_file/world_bounds.hpp"

namespace helipad::formats {
namespace {

constexpr std::size_t max_drawn_entities = 5000;
constexpr std::size_t max_drawn_triangles = 12'000;
constexpr std::size_t max_route_points = 40'000;

constexpr std::string_view drawing_styles = R"(
path{stroke-linejoin:round}
text{font:11px sans-serif;fill:#212529;stroke:white;stroke-width:3px;stroke-linejoin:round;paint-order:stroke}
.title{font-size:14px}.scale{fill:none;stroke:#212529}
.scenery{fill:#e6ebe0}.tile{fill:#6c757d}
.solid,.platform,.crate,.helicopter,.mob{stroke:#343a40;fill-opacity:.65}
.solid{fill:#adb5bd}.platform{fill:#4dabf7}.crate{fill:#d9a066}.helicopter{fill:#9775fa}.mob{fill:#ff6b6b}
.trigger{fill:#38d9a9;fill-opacity:.2;stroke:#0ca678}
.mesh{stroke-width:.3}.ladder{fill:#ffd43b;stroke:#b08900}
.one-way{fill:#ffd8a8}.top-edge{fill:none;stroke:#e8590c;stroke-width:2.5}
.path,.track{fill:none;stroke:#1864ab;stroke-width:1.5}.track{stroke-dasharray:5 4}.route{fill:#1864ab}
.spawn{fill:#51cf66;fill-opacity:.8;stroke:#2b8a3e}
)";

// The wall that the level is drawn on, if it is a side-scroller.
std::optional<Plane> main_wall(const sim::WorldDef& world) {
    if (world.character.plane) return world.character.plane;
    const auto on_wall = [](const Plane& plane) { return plane.kind == PlaneKind::wall; };
    const bool only_walls =
        !world.tile_layers.empty() && std::ranges::all_of(world.tile_layers, on_wall, &TileLayer::plane);
    const std::optional<Bounds> extent = only_walls ? world_bounds(world) : std::nullopt;
    if (!extent) return std::nullopt;
    const Vec3 size = extent->max - extent->min;
    const bool upright = std::min(size.x, size.z) <= size.y;
    return upright ? std::optional(world.tile_layers.front().plane) : std::nullopt;
}

std::vector<sim::SpawnPoint> spawn_points_or_origin(const sim::WorldDef& world) {
    return world.spawn_points.empty() ? std::vector<sim::SpawnPoint>(1) : world.spawn_points;
}

Shape2D character_outline(Vec3 feet, const sim::CharacterDef& character, const Plane& view) {
    const Shape capsule{.type = ShapeType::capsule, .radius = character.radius, .height = character.height};
    return project_onto(view, capsule, {feet + up_axis * (character.height / 2), {}});
}

Vec2 top_middle(const Shape2D& outline) {
    const Rect rect = bounds_of(outline);
    return {(rect.min.x + rect.max.x) / 2, rect.min.y};
}

// A sea or an endless floor would leave the rest too small to make out.
bool is_backdrop(const PlacedEntity& entity, const Bounds& rest) {
    constexpr double times_larger = 4;
    return distance(entity.bounds.min, entity.bounds.max) > times_larger * std::max(distance(rest.min, rest.max), 10.0);
}

Rect region_of(const sim::WorldDef& world, const std::vector<PlacedEntity>& entities, const Plane& view) {
    std::optional<Bounds> bounds = bounds_without_entities(world);
    for (const sim::SpawnPoint& start : spawn_points_or_origin(world))
        extend_bounds(bounds, expanded({start.position, start.position + up_axis * world.character.height},
                                       world.character.radius));
    std::vector<PlacedEntity> by_size = entities;
    std::ranges::sort(by_size, {},
                      [](const PlacedEntity& entity) { return distance(entity.bounds.min, entity.bounds.max); });
    for (const PlacedEntity& entity : by_size)
        if (entity.def->shape.mesh || &entity == by_size.data() || !is_backdrop(entity, *bounds))
            extend_bounds(bounds, entity.bounds);
    return bounds_of(
        project_onto(view, {.size = bounds->max - bounds->min}, {lerp(bounds->min, bounds->max, 0.5), {}}));
}

void append_triangles(const PlacedEntity& entity, const Plane& view, const SvgWriter& svg, std::string& path) {
    const Mesh& mesh = *entity.def->shape.mesh;
    const auto at = [&](std::uint32_t vertex) { return view.to_pixels(entity.pose * mesh.vertices[vertex]); };
    for (const auto& [a, b, c] : mesh.triangles)
        svg.append_outline(path, Shape2D::convex({at(a), at(b), at(c)}).corners, true);
}

void draw_entities(std::span<const PlacedEntity> entities, const Plane& view, SvgWriter& svg) {
    std::size_t triangles = 0;
    for (const PlacedEntity& entity : entities)
        if (entity.def->shape.type == ShapeType::mesh) triangles += entity.def->shape.mesh->triangles.size();
    for (const PlacedEntity& entity : entities) {
        const sim::EntityDef& def = *entity.def;
        const Shape2D outline = project_onto(view, def.shape, entity.pose);
        std::string style(def.climbable ? "ladder" : name_of(entity.root->kind));
        std::string path;
        if (def.shape.type == ShapeType::mesh && triangles <= max_drawn_triangles) {
            style += " mesh";
            append_triangles(entity, view, svg, path);
        } else {
            svg.append_outline(path, outline);
        }
        svg.add_path(style, path, def.color ? fmt::format(R"( style="fill:#{:06x}")", *def.color) : "");
        if (!def.one_way) continue;
        std::string top;
        append_top_edges(svg, top, Shape2D::convex(outline.corners));
        svg.add_path("top-edge", top);
    }
}

// Keeps the ends, and at most about `most` points that are a pixel or more apart.
void draw_route(std::string_view style, const std::vector<Vec3>& points, std::size_t most, const Plane& view,
                SvgWriter& svg) {
    std::vector<Vec2> kept;
    for (std::size_t i = 0; i < points.size(); i += points.size() / most + 1) {
        const Vec2 point = view.to_pixels(points[i]);
        if (kept.empty() || length(point - kept.back()) >= svg.metres_per_pixel()) kept.push_back(point);
    }
    if (!points.empty()) kept.push_back(view.to_pixels(points.back()));
    std::string path;
    svg.append_outline(path, kept, false);
    svg.add_path(style, path);
}

void draw_routes(const sim::WorldDef& world, std::span<const PlacedEntity> entities, const Plane& view,
                 SvgWriter& svg) {
    const auto tracks =
        std::ranges::count_if(entities, [](const PlacedEntity& entity) { return entity.def->track != nullptr; });
    const std::size_t most = max_route_points / (world.paths.size() + static_cast<std::size_t>(tracks) + 1) + 1;
    for (const auto& path : world.paths) {
        std::vector<Vec3> points = path->curve.baked_points();
        for (Vec3& point : points) point = path->to_world(point);
        draw_route("path", points, most, view, svg);
        if (!points.empty()) svg.add_label("route", view.to_pixels(points[points.size() / 2]), path->name);
    }
    for (const PlacedEntity& entity : entities) {
        if (!entity.def->track) continue;
        std::vector<Vec3> points;
        for (const Track::Keyframe& key : entity.def->track->keys) points.push_back(key.position);
        draw_route("track", points, most, view, svg);
    }
}

void draw_spawn_points(const sim::WorldDef& world, const Plane& view, SvgWriter& svg) {
    std::string path;
    for (const sim::SpawnPoint& start : spawn_points_or_origin(world)) {
        Shape2D figure = character_outline(start.position, world.character, view);
        figure.radius = std::max(figure.radius, 4 * svg.metres_per_pixel());
        svg.append_outline(path, figure);
        svg.add_label("start", top_middle(figure), "spawn");
    }
    svg.add_path("spawn", path);
}

// What moves comes first, since there may not be room for all.
void label_entities(std::span<const PlacedEntity> entities, const Plane& view, SvgWriter& svg) {
    for (const bool fixed : {false, true})
        for (const PlacedEntity& entity : entities)
            if (entity.def == entity.root && (entity.def->kind == sim::EntityKind::solid) == fixed)
                svg.add_label("name", top_middle(project_onto(view, entity.def->shape, entity.pose)), entity.def->name);
}

}  // namespace

std::string draw_world(const sim::WorldDef& world, std::optional<DrawingView> view) {
    const std::optional<Plane> wall = main_wall(world);
    const bool side = view ? view == DrawingView::side : wall.has_value();
    const Plane canvas{
        .kind = side ? PlaneKind::wall : PlaneKind::floor, .yaw = side && wall ? wall->yaw : 0, .pixels_per_meter = 1};
    std::vector<PlacedEntity> entities = placed_entities(world);
    std::string title = fmt::format("{}, from {}", world.name, side ? "the side" : "above");
    if (entities.size() > max_drawn_entities)
        title += fmt::format(" (the largest {} of {} entities)", max_drawn_entities, entities.size());
    SvgWriter svg(region_of(world, entities, canvas), title, drawing_styles);

    std::ranges::stable_sort(entities, std::greater{},
                             [](const PlacedEntity& entity) { return distance(entity.bounds.min, entity.bounds.max); });
    entities.resize(std::min(entities.size(), max_drawn_entities));
    // From above, the ground lies under the tiles, and the higher over the lower.
    if (!side) std::ranges::stable_sort(entities, {}, [](const PlacedEntity& entity) { return entity.bounds.max.y; });
    const double floor = world.tile_layers.empty() ? 0 : world.tile_layers.front().plane.origin.y + min_size;
    const auto under = static_cast<std::size_t>(std::ranges::count_if(
        entities, [&](const PlacedEntity& entity) { return !side && entity.bounds.max.y < floor; }));
    draw_entities(std::span(entities).first(under), canvas, svg);
    draw_tiles(world.tile_layers, canvas, svg);
    draw_entities(std::span(entities).subspan(under), canvas, svg);
    draw_spawn_points(world, canvas, svg);
    label_entities(entities, canvas, svg);
    draw_routes(world, entities, canvas, svg);
    return svg.finish();
}

}  // namespace helipad::formats
