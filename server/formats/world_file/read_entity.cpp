#include "server/formats/world_file/read_entity.hpp"

#include <charconv>
#include <numbers>

#include <fmt/format.h>

#include "core/wire/limits.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/read_controllers.hpp"

namespace helipad::formats {
namespace {

using sim::EntityDef;
using sim::EntityKind;

void read_limited_vector(const TomlTable& table, std::string_view key, Vec3& target, double limit) {
    table.read(key, target, plus_or_minus(limit));
    if (length(target) > limit)
        table.value_or_table(key).fail(fmt::format("comes to {:.6g}, past the limit of {}", length(target), limit));
}

std::uint32_t parse_color(const TomlValue& value) {
    const std::string_view text = value.text();
    const char* const end = std::to_address(text.end());
    std::uint32_t color = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, color, 16).ptr != end)
        value.fail("must be \"#rrggbb\" with six hexadecimal digits, not " + in_quotes(text));
    return color;
}

PathFollow read_follow(const TomlValue& value, const WorldDraft& draft, EntityKind kind,
                       const std::optional<PathFollow>& before) {
    const TomlTable table(value, {"path", "speed", "progress", "progress_ratio", "loop", "ping_pong", "wait", "cubic",
                                  "rotates", "h_offset", "v_offset"});
    PathFollow follow = before.value_or(PathFollow{.rotates = kind != EntityKind::platform});
    if (!before || table.find("path")) {
        const auto& path = draft.world.paths[draft.paths.find(table.require("path"))];
        if (path != follow.path) follow = {.path = path, .rotates = follow.rotates};
    }
    const double scale = units_per_meter(*follow.path);
    table.read("speed", follow.speed, plus_or_minus(speed_limit(kind) * scale));
    table.read("progress", follow.progress, plus_or_minus(1e12));
    if (const auto ratio = table.find("progress_ratio")) {
        if (table.find("progress")) ratio->fail("stands for progress; give only one of the two");
        follow.progress = parse_number(*ratio, plus_or_minus(1000)) * follow.path->curve.length();
    }
    table.read("loop", follow.loop);
    table.read("ping_pong", follow.ping_pong);
    table.read("wait", follow.wait, up_to(max_seconds));
    table.read("cubic", follow.cubic);
    table.read("rotates", follow.rotates);
    table.read("h_offset", follow.h_offset, plus_or_minus(max_distance * scale));
    table.read("v_offset", follow.v_offset, plus_or_minus(max_distance * scale));
    if (follow.wait > 0 && !follow.loop && !follow.ping_pong)
        table.warn_if_present({"wait"}, "without loop or ping_pong");
    return follow;
}

sim::FacingDef read_facing(const TomlValue& value, const WorldDraft& draft) {
    const TomlTable table(value, {"plane", "mode", "rotation_speed", "min_displacement_squared", "source"});
    sim::FacingDef facing;
    if (const auto plane = table.find("plane")) {
        facing.plane = draft.world.planes[draft.planes.find(*plane)];
        facing.min_displacement_squared = 1e-4;
    }
    if (const auto mode = table.find("mode")) facing.smooth = parse_choice(*mode, {"smooth", "instant"}) == 0;
    table.read("rotation_speed", facing.rotation_speed, plus_or_minus(1e6));
    if (!facing.smooth) table.warn_if_present({"rotation_speed"}, "in the instant mode");
    table.read("min_displacement_squared", facing.min_displacement_squared, up_to(1e12));
    table.read_name("source", facing.source);
    return facing;
}

sim::TileSensorDef read_tile_sensor(const TomlValue& value, const WorldDraft& draft, const EntityDef& entity) {
    const TomlTable table(value, {"layer", "shapes"});
    const TileLayer& layer = draft.world.tile_layers[draft.tile_layers.find(table.require("layer"))];
    const auto check_span = [&](const TomlValue& error_location, const Shape2D& shape) {
        const Rect rect = bounds_of(shape);
        const Vec2 size = rect.max - rect.min;
        if (std::ceil(size.x / layer.tile_size.x + 1) * std::ceil(size.y / layer.tile_size.y + 1) > max_query_cells)
            error_location.fail(
                fmt::format("spans more than the limit of {} cells; give it smaller shapes", max_query_cells));
    };
    sim::TileSensorDef sensor{.layer = layer.name};
    for (const TomlValue& shape : table.list("shapes", max_sensor_shapes))
        check_span(shape, sensor.shapes.emplace_back(read_shape2d(shape)));
    if (sensor.shapes.empty()) check_span(value, project_onto(layer.plane, entity.shape, entity.pose));
    return sensor;
}

sim::HelicopterDef read_helicopter(const TomlValue& value, sim::HelicopterDef constants) {
    const TomlTable table(value, {"power", "torque_power", "drag", "angular_drag", "power_filter_factor"});
    table.read("power", constants.power, up_to(1e6));
    table.read("torque_power", constants.torque_power, up_to(1e6));
    table.read("drag", constants.drag, up_to(1e12));
    table.read("angular_drag", constants.angular_drag, up_to(1e12));
    table.read("power_filter_factor", constants.power_filter_factor, up_to(1e6));
    return constants;
}

// About the axis that is hardest to turn. A capsule counts as a cylinder, which is near enough for a warning.
double greatest_inertia(const Shape& shape, double mass) {
    const double radius_squared = shape.radius * shape.radius;
    if (shape.type == ShapeType::sphere) return 0.4 * mass * radius_squared;
    if (shape.type == ShapeType::capsule || shape.type == ShapeType::cylinder)
        return mass * std::max(radius_squared / 2, radius_squared / 4 + shape.height * shape.height / 12);
    const double least = std::min({shape.size.x, shape.size.y, shape.size.z});
    return mass * (dot(shape.size, shape.size) - least * least) / 12;
}

// The torque is a spring, and under drag that grows with the square of the spin a swing of amplitude A shrinks as
// dA/dt = -4 / (3 pi) * drag / inertia * frequency * A^2.
void warn_if_underdamped(const TomlTable& table, const EntityDef& entity) {
    constexpr double max_swing_seconds = 60;
    constexpr double target_seconds = 2;
    const double inertia = greatest_inertia(entity.shape, entity.mass);
    const double frequency = std::sqrt(entity.helicopter.torque_power * entity.mass / (2 * inertia));
    if (frequency == 0) return;
    // The angular drag times the seconds that a swing of 1 radian takes to shrink to 0.1.
    const double drag_seconds = 9 * 3 * std::numbers::pi / 4 * inertia / frequency;
    if (entity.helicopter.angular_drag * max_swing_seconds >= drag_seconds) return;
    table.value_or_table(table.find("helicopter") ? "helicopter" : "mass")
        .warn(fmt::format("with this mass and shape, an angular_drag of {} lets the helicopter swing for minutes after "
                          "each turn; try helicopter = {{ angular_drag = {:.0f} }}",
                          entity.helicopter.angular_drag, std::ceil(drag_seconds / target_seconds)));
}

void read_body(const TomlTable& table, WorldDraft& draft, EntityDef& entity) {
    for (const TomlValue& shape : table.find_all("shape"))
        read_shape(shape, draft, entity.shape, size_limit(entity.kind));
    table.read("mass", entity.mass, {0.001, 1e9});
    table.read("damping", entity.damping, up_to(1000));
    table.read("angular_damping", entity.angular_damping, up_to(1000));
    table.read("carries", entity.carries);
    table.read("climbable", entity.climbable);
    table.read("one_way", entity.one_way);
    if (const auto plane = table.find("plane")) entity.plane = draft.world.planes[draft.planes.find(*plane)];
    read_body_properties(table, entity);
}

void read_movement(const TomlTable& table, const WorldDraft& draft, EntityDef& entity) {
    table.read("position", entity.pose.position, plus_or_minus(max_distance));
    table.read("rotation", entity.pose.rotation);
    read_limited_vector(table, "velocity", entity.velocity, speed_limit(entity.kind));
    read_limited_vector(table, "spin", entity.spin, max_body_spin);
    for (const TomlValue& follow : table.find_all("follow"))
        entity.follow = read_follow(follow, draft, entity.kind, entity.follow);
    if (const auto facing = table.find("face_movement")) entity.face_movement = read_facing(*facing, draft);
}

void read_vehicle(const TomlTable& table, EntityDef& entity) {
    for (const TomlValue& constants : table.find_all("helicopter"))
        entity.helicopter = read_helicopter(constants, entity.helicopter);
    if (const auto seconds = table.find("return_after"))
        entity.return_after = parse_number(*seconds, {0.001, max_seconds});
    bool rideable = entity.kind == EntityKind::helicopter || !entity.seats.empty() ||
                    (table.find("controller") && table.find("seats"));
    if (table.find("seats")) entity.seats.clear();
    for (const TomlValue& seat : table.list("seats", max_seats))
        entity.seats.push_back(parse_vec3(seat, plus_or_minus(max_dynamic_size)));
    table.read("rideable", rideable);
    if (!rideable) {
        if (entity.kind == EntityKind::helicopter)
            table.value_or_table("rideable").fail("a helicopter needs a pilot; remove this key");
        table.warn_if_present({"seats"}, "without rideable = true or kind = \"helicopter\"");
        entity.seats.clear();
        return;
    }
    if (!table.find("seats") && entity.seats.empty()) entity.seats.emplace_back();
    if (entity.seats.empty())
        table.value_or_table("seats").fail("needs the pilot's seat at least, such as [[0, 0, 0]]");
    if (entity.kind == EntityKind::helicopter) warn_if_underdamped(table, entity);
}

void read_scripting(const TomlTable& table, WorldDraft& draft, EntityDef& entity) {
    table.read("grabbable", entity.grabbable);
    if (entity.grabbable && (entity.kind == EntityKind::solid || !entity.parent.empty()))
        table.value_or_table("grabbable")
            .fail("a solid or a part cannot be picked up; write kind = \"crate\", without a parent");
    if (const auto script = table.find("script")) entity.script = read_script(*script, draft);
    if (const auto controller = table.find("controller")) {
        if (!is_dynamic(entity.kind)) controller->fail("moves a body by forces, so it needs kind = \"crate\"");
        entity.controller = read_controller(*controller, draft);
    }
    entity.settings = read_script_settings(table);
    table.read_name("group", entity.group);
    table.read_name("forward_camera", entity.forward_camera);
    if (entity.forward_camera.size() > protocol::max_message_type_bytes)
        table.value_or_table("forward_camera")
            .fail(fmt::format("is a message type, of at most {} bytes", protocol::max_message_type_bytes));
    if (!entity.script) table.warn_if_present({"settings", "group", "forward_camera"}, "without a script");
}

// Warns of keys that mean nothing here, and keeps their values from the simulation.
void clear_unused_keys(const TomlTable& table, EntityDef& entity) {
    const bool part = !entity.parent.empty();
    const std::string where = fmt::format("on a {}", part ? "part" : name_of(entity.kind));
    if (entity.kind != EntityKind::helicopter)
        table.warn_if_present({"helicopter"}, where + "; it is for kind = \"helicopter\"");
    if (!is_dynamic(entity.kind)) {
        table.warn_if_present({"mass", "damping", "angular_damping", "return_after", "plane"},
                              where + "; it is for a crate or a helicopter");
        entity.return_after.reset();
        entity.plane.reset();
    }
    if (is_dynamic(entity.kind) || is_sensor(entity.kind)) {
        table.warn_if_present({"one_way"}, where + "; it is for a solid or a platform");
        entity.one_way = false;
    }
    if (is_sensor(entity.kind)) table.warn_if_present({"carries"}, where + ", which nothing stands on");
    if (part) {
        table.warn_if_present({"face_movement", "always_visible"}, "on a part; give it to the parent");
        entity.face_movement.reset();
        entity.always_visible = false;
    }
    if (part || entity.kind == EntityKind::solid) {
        table.warn_if_present(
            {"velocity", "spin", "follow"},
            where + (part ? ", which moves with its parent" : "; to move it, write kind = \"platform\""));
        entity.velocity = entity.spin = {};
        entity.follow.reset();
    } else if (is_dynamic(entity.kind)) {
        table.warn_if_present({"follow"}, where + "; it is for a platform or a mob");
        entity.follow.reset();
    } else if (entity.follow && entity.follow->path->curve.length() > 0) {
        table.warn_if_present({"position", "velocity"}, "beside follow, since the path places the entity");
        if (entity.follow->rotates) table.warn_if_present({"rotation"}, "while follow.rotates is true");
        entity.velocity = {};
    }
}

}  // namespace

EntityKind read_kind(const TomlTable& table, EntityKind default_kind) {
    const auto value = table.find("kind");
    if (!value) return default_kind;
    using enum EntityKind;
    const EntityKind kind = std::array{solid, platform, crate, helicopter, mob, trigger}.at(
        parse_choice(*value, {"solid", "platform", "crate", "helicopter", "mob", "trigger"}));
    if (is_dynamic(kind) && table.find("parent"))
        value->fail(fmt::format("a part is fixed to its parent, so it cannot be a {}; leave out kind or parent",
                                name_of(kind)));
    return kind;
}

TomlTable entity_table(const TomlValue& value) {
    return {value, entity_keys};
}

EntityDef read_entity(const TomlTable& table, WorldDraft& draft, EntityKind default_kind) {
    EntityDef entity;
    entity.kind = read_kind(table, default_kind);
    if (entity.kind == EntityKind::helicopter) {
        entity.shape.size = {1, 0.748, 2.119};
        entity.mass = 1;
    }
    apply_entity_keys(table, draft, entity);
    if (const std::string why = is_dynamic(entity.kind) ? out_of_bounds(draft.world, entity.pose.position) : "";
        !why.empty())
        table.value_or_table("position").warn(why);
    return entity;
}

void apply_entity_keys(const TomlTable& table, WorldDraft& draft, EntityDef& entity) {
    table.read_name("parent", entity.parent);
    read_body(table, draft, entity);
    read_movement(table, draft, entity);
    read_vehicle(table, entity);
    read_scripting(table, draft, entity);
    if (const auto sensor = table.find("tile_sensor")) entity.tile_sensor = read_tile_sensor(*sensor, draft, entity);
    table.read("always_visible", entity.always_visible);
    if (const auto color = table.find("color")) entity.color = parse_color(*color);
    if (const auto data = table.find("data")) entity.data = data->json(max_entity_data_bytes);
    clear_unused_keys(table, entity);
}

}  // namespace helipad::formats
