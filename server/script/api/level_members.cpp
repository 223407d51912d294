#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <fmt/format.h>

#include "core/wire/limits.hpp"
#include "server/script/api/members.hpp"

// Paths, tile layers and spawners. Each member takes the name first; prelude/api.js wraps them as objects.
namespace helipad::script {
namespace {

constexpr std::size_t max_path_points = 10'000;
constexpr double max_point_distance = 100'000;  // metres
constexpr double max_wait_seconds = 86'400;

[[noreturn]] void throw_not_found(std::string_view kind, std::string_view name) {
    throw ArgumentError{fmt::format("the world has no {} named \"{:.128}\"", kind, name)};
}

// Calls `visit` with each element of an array.
template <typename Visit>
void for_each_in(const NativeCall& call, JSValue array, std::size_t most, const Visit& visit) {
    if (checked(JS_IsArray(call.context, array)) == 0) throw ArgumentError{"it takes an array of points"};
    const double count = call.number(*call.get_property(array, "length"));
    if (count > static_cast<double>(most))
        throw ClusterScriptError{fmt::format("at most {} points", most), ClusterScriptError::size};
    for (std::uint32_t index = 0; index < count; ++index) {
        visit(*OwnedValue(call.context, JS_GetPropertyUint32(call.context, array, index)));
    }
}

// ---- Paths ----

std::shared_ptr<const Path> named_path(const NativeCall& call) {
    const std::string name = call.text(call[0]);
    auto path = call.host.api.find_path(name);
    if (!path) throw_not_found("path", name);
    return path;
}

JSValue sample_path(const NativeCall& call) {
    const PathFollow follow{.path = named_path(call), .progress = call.number(call[1]), .loop = false};
    const Pose start{follow.path->to_world(follow.path->curve.position_at(0.0, false))};
    const Pose pose = sample({.start = start, .follow = follow}, 0).pose;
    return call.to_js(
        Packer().object().key("position").vector(pose.position).key("rotation").rotation(pose.rotation).end());
}

// A Vector3 is in the world, and a Vector2 in the pixels of the path's plane.
Vec3 path_vector(const NativeCall& call, const Path& path, JSValue value, bool relative) {
    if (relative && is_nullish(value)) return {};
    if (!path.plane) {
        if (is_undefined(*call.get_property(value, "z"))) throw ArgumentError{"the points of a 3D path are Vector3s"};
        return call.vector(value);
    }
    const Plane& plane = *path.plane;
    const Vec2 pixels = is_undefined(*call.get_property(value, "z"))
                            ? call.vector2(value)
                            : plane.to_pixels(call.vector(value) + (relative ? plane.origin : Vec3{}));
    return {pixels.x, pixels.y, 0};
}

CurvePoint anchor_argument(const NativeCall& call, const Path& path, JSValue point) {
    const OwnedValue position = call.get_property(point, "position");
    const CurvePoint anchor{path_vector(call, path, is_undefined(*position) ? point : *position, false),
                            path_vector(call, path, *call.get_property(point, "in"), true),
                            path_vector(call, path, *call.get_property(point, "out"), true)};
    const double farthest = max_point_distance * (path.plane ? path.plane->pixels_per_meter : 1);
    if (std::max({length(anchor.position), length(anchor.in), length(anchor.out)}) > farthest) {
        throw ArgumentError{fmt::format("a point lies more than {} m out", max_point_distance)};
    }
    return anchor;
}

JSValue replace_path(const NativeCall& call) {
    constexpr std::uint64_t steps_per_baked_point = 20;
    const auto old = named_path(call);
    std::vector<CurvePoint> anchors;
    std::size_t baked = 0;
    for_each_in(call, call[1], max_path_points, [&](JSValue point) {
        const CurvePoint anchor = anchor_argument(call, *old, point);
        if (!anchors.empty()) baked += baked_point_count(anchors.back(), anchor, old->bake_interval);
        if (baked > sim::max_replaced_baked_points) {
            throw ClusterScriptError{fmt::format("it would bake to over {} points", sim::max_replaced_baked_points),
                                     ClusterScriptError::size};
        }
        anchors.push_back(anchor);
    });
    call.script.runtime().spend(baked * steps_per_baked_point + call.host.world.entities().size());
    call.host.api.replace_path(
        std::make_shared<const Path>(old->name, old->plane, std::move(anchors), old->bake_interval));
    return JS_UNDEFINED;
}

JSValue follow_path(const NativeCall& call) {
    constexpr double max_speed = 500;
    constexpr std::uint64_t steps_to_follow = 500;
    const auto number = [&](const char* key, double least, double most) {
        const OwnedValue value = call.get_property(call[2], key);
        return is_nullish(*value) ? 0 : std::clamp(call.number(*value), least, most);
    };
    const auto flag = [&](const char* key, bool otherwise) {
        const OwnedValue value = call.get_property(call[2], key);
        return is_nullish(*value) ? otherwise : call.boolean(*value);
    };
    for (const char* key : {"ping_pong", "h_offset", "v_offset"}) {
        if (!is_nullish(*call.get_property(call[2], key)))
            throw ArgumentError{"in a script, write pingPong, hOffset and vOffset"};
    }
    const sim::EntityId item = NativeCall::handle(call[1]).id;
    const sim::Entity* entity = call.host.world.find(item);
    if (entity == nullptr) return JS_UNDEFINED;
    const sim::EntityKind kind = entity->def->kind;
    if (whole_of(*entity) != sim::EntityId::none || (kind != sim::EntityKind::platform && !is_sensor(kind))) {
        throw ClusterScriptError{"only a platform, a mob or a trigger can follow a path"};
    }
    const std::optional<Plane> plane = named_path(call)->plane;
    const double scale = plane ? plane->pixels_per_meter : 1;
    PathFollow follow{.speed = number("speed", -max_speed * scale, max_speed * scale),
                      .progress = number("progress", -HUGE_VAL, HUGE_VAL),
                      .loop = flag("loop", true),
                      .ping_pong = flag("pingPong", false),
                      .wait = number("wait", 0, max_wait_seconds),
                      .cubic = flag("cubic", true),
                      .rotates = flag("rotates", kind != sim::EntityKind::platform),
                      .h_offset = number("hOffset", -max_point_distance * scale, max_point_distance * scale),
                      .v_offset = number("vOffset", -max_point_distance * scale, max_point_distance * scale)};
    follow.path = named_path(call);  // last, as a getter among the options may have replaced it
    call.script.runtime().spend(steps_to_follow);
    call.host.api.follow_path(item, follow);
    return JS_UNDEFINED;
}

// ---- Tiles ----

const TileLayer& named_layer(const NativeCall& call) {
    const std::string name = call.text(call[0]);
    const TileLayer* layer = call.host.world.find_layer(name);
    if (layer == nullptr) throw_not_found("tile layer", name);
    return *layer;
}

Cell cell_from(double x, double y) {
    constexpr double last = 1e9;
    return {static_cast<std::int32_t>(std::clamp(std::floor(x), -last, last)),
            static_cast<std::int32_t>(std::clamp(std::floor(y), -last, last))};
}

Cell cell_argument(const NativeCall& call) {
    const double x = call.number(call[1]);
    return cell_from(x, call.number(call[2]));
}

JSValue cell_to_js(const NativeCall& call, const TileLayer& layer, Cell cell) {
    Packer out;
    pack_cell(out, layer, cell);
    return call.to_js(out);
}

JSValue cell_at(const NativeCall& call) {
    const TileLayer& layer = named_layer(call);
    const Vec2 pixels = layer.plane.to_pixels(call.vector(call[1])) - layer.offset;
    return cell_to_js(call, layer, cell_from(pixels.x / layer.tile_size.x, pixels.y / layer.tile_size.y));
}

Vec3 centre_of(const TileLayer& layer, Cell cell) {
    return layer.plane.to_world(layer.offset +
                                Vec2{(cell.x + 0.5) * layer.tile_size.x, (cell.y + 0.5) * layer.tile_size.y});
}

JSValue set_tile(const NativeCall& call) {
    constexpr std::uint64_t steps_to_set = 20;
    const TileLayer& layer = named_layer(call);
    const Cell cell = cell_argument(call);
    TileIndex index = 0;
    if (!is_nullish(call[3])) {
        const std::string name = call.text(call[3]);
        const auto tile = std::ranges::find(layer.tiles, name, &Tile::name);
        if (tile == layer.tiles.end())
            throw ArgumentError{fmt::format("the legend has no tile named \"{:.128}\"", name)};
        index = static_cast<TileIndex>(tile - layer.tiles.begin() + 1);
    }
    if (length(centre_of(layer, cell)) > max_point_distance) {
        throw ArgumentError{fmt::format("the cell lies more than {} m out", max_point_distance)};
    }
    call.script.runtime().spend(steps_to_set);
    const Tile* const old = layer.at(cell);
    const auto before = static_cast<TileIndex>(old != nullptr ? old - layer.tiles.data() + 1 : 0);
    sim::WorldApi& api = call.host.api;
    if (!api.set_tile(layer, cell, index)) {
        throw ClusterScriptError{fmt::format("scripts can add at most {} chunks of tiles", sim::max_added_chunks),
                                 ClusterScriptError::size};
    }
    if (index != before)
        call.host.undo.add([&api, &layer, cell, before] { std::ignore = api.set_tile(layer, cell, before); });
    return JS_UNDEFINED;
}

Shape2D shape_argument(const NativeCall& call, JSValue shape) {
    const auto positive = [](double number) {
        if (number <= 0) throw ArgumentError{"the shape's sizes must be above 0"};
        return number;
    };
    const auto size = [&](const char* key) { return positive(call.number(*call.get_property(shape, key))); };
    const OwnedValue type_value = call.get_property(shape, "type");
    const std::string type = is_string(*type_value) ? call.text(*type_value) : "";
    if (type == "circle") return Shape2D::circle(size("radius"));
    if (type == "capsule") {
        const double radius = size("radius");
        return Shape2D::capsule(radius, std::max(size("height"), 2 * radius));
    }
    if (type == "rectangle") {
        const Vec2 sides = call.vector2(*call.get_property(shape, "size"));
        return Shape2D::rectangle({positive(sides.x), positive(sides.y)});
    }
    if (type != "convex") throw ArgumentError{"the shape's type must be circle, rectangle, capsule or convex"};
    std::vector<Vec2> points;
    for_each_in(call, *call.get_property(shape, "points"), protocol::max_convex_points,
                [&](JSValue point) { points.push_back(call.vector2(point)); });
    Shape2D hull = points.size() < 3 ? Shape2D{} : Shape2D::convex(std::move(points));
    if (hull.corners.size() < 3) throw ArgumentError{"a convex shape needs three points that are not on one line"};
    return hull;
}

JSValue query_tiles(const NativeCall& call) {
    const TileLayer& layer = named_layer(call);
    const Shape2D shape = shape_argument(call, call[1]);
    const Vec2 position = is_undefined(*call.get_property(call[2], "z")) ? call.vector2(call[2])
                                                                         : layer.plane.to_pixels(call.vector(call[2]));
    const double radians = is_nullish(call[3]) ? 0 : call.number(call[3]) * std::numbers::pi / 180;
    const double scale = is_nullish(call[4]) ? 1 : call.number(call[4]);
    if (scale == 0) throw ArgumentError{"the scale cannot be 0"};
    const auto cells = layer.cells_under(shape.transformed(position, radians, scale));
    if (!cells)
        throw ClusterScriptError{fmt::format("a query spans at most {} cells", max_query_cells),
                                 ClusterScriptError::size};
    Packer out;
    out.array();
    for (const Cell cell : *cells) pack_cell(out, layer, cell);
    return call.to_js(out.end());
}

// ---- Spawners ----

std::size_t named_spawner(const NativeCall& call) {
    const std::string name = call.text(call[0]);
    const auto& spawners = call.host.world.def().spawners;
    const auto found = std::ranges::find(spawners, name, &sim::SpawnerDef::name);
    if (found == spawners.end()) throw_not_found("spawner", name);
    return static_cast<std::size_t>(found - spawners.begin());
}

JSValue run_spawner(const NativeCall& call) {
    sim::WorldApi& api = call.host.api;
    const std::size_t spawner = named_spawner(call);
    call.host.undo.add([&api, spawner, before = api.is_running(spawner)] { api.set_running(spawner, before); });
    api.set_running(spawner, call.boolean(call[1]));
    return JS_UNDEFINED;
}

JSValue set_spawn_interval(const NativeCall& call) {
    constexpr double shortest = 0.001;
    const double seconds = call.number(call[1]);
    if (seconds <= 0) throw ArgumentError{"it must be above 0; to stop the spawner, call stop()"};
    sim::WorldApi& api = call.host.api;
    const std::size_t spawner = named_spawner(call);
    const double before = call.host.world.def().spawners[spawner].interval;
    call.host.undo.add([&api, spawner, before] { api.set_interval(spawner, before); });
    api.set_interval(spawner, std::clamp(seconds, shortest, max_wait_seconds));
    return JS_UNDEFINED;
}

JSValue spawn_now(const NativeCall& call) {
    constexpr std::uint64_t steps_to_spawn = 2000;
    call.script.runtime().spend(steps_to_spawn);
    const std::optional<sim::EntityId> mob = call.host.api.spawn(named_spawner(call));
    if (mob) call.host.remove_on_undo(*mob);
    return call.to_js(EntityHandle{mob.value_or(no_such_entity)});
}

JSValue spawned_mobs(const NativeCall& call) {
    Packer out;
    out.array();
    for (const sim::EntityId mob : call.host.api.spawned_by(named_spawner(call))) out.handle({mob});
    return call.to_js(out.end());
}

}  // namespace

std::span<const NativeMember> level_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"path", [](const NativeCall& c) { return c.to_js(named_path(c)->curve.length()); }},
        {"sample", sample_path},
        {"replace", replace_path},
        {"follow", follow_path},
        {"tiles", [](const NativeCall& c) { return c.to_js(Packer().vector2(named_layer(c).tile_size)); }},
        {"get", [](const NativeCall& c) { return cell_to_js(c, named_layer(c), cell_argument(c)); }},
        {"cellAt", cell_at},
        {"centerOf", [](const NativeCall& c) { return c.to_js(centre_of(named_layer(c), cell_argument(c))); }},
        {"set", set_tile},
        {"query", query_tiles},
        {"spawner", [](const NativeCall& c) { return js_boolean(c.host.api.is_running(named_spawner(c))); }},
        {"run", run_spawner},
        {"getInterval",
         [](const NativeCall& c) { return c.to_js(c.host.world.def().spawners[named_spawner(c)].interval); }},
        {"interval", set_spawn_interval},
        {"spawn", spawn_now},
        {"mobs", spawned_mobs},
    });
    return members;
}

}  // namespace helipad::script
