#include "server/formats/import/godot/nodes/body_properties.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "server/formats/import/godot/scene/node_classes.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::uint8_t all_axes = 7;

// `kind` is "linear" or "angular". The import's rotation takes each axis to the nearest of the world's.
std::uint8_t locked_axes(const GodotNode& body, std::string_view kind, Quat rotation = {}) {
    if (kind == "angular" && body["lock_rotation"].boolean(false)) return all_axes;
    unsigned bits = 0;
    for (const auto& [name, axis] :
         {std::pair('x', Vec3{1, 0, 0}), std::pair('y', Vec3{0, 1, 0}), std::pair('z', Vec3{0, 0, 1})}) {
        if (!body[fmt::format("axis_lock_{}_{}", kind, name)].boolean(false)) continue;
        const Vec3 turned = rotation * axis;
        const std::array sizes{std::abs(turned.x), std::abs(turned.y), std::abs(turned.z)};
        bits |= 1U << static_cast<unsigned>(std::ranges::max_element(sizes) - sizes.begin());
    }
    return static_cast<std::uint8_t>(bits);
}

Vec3 world_velocity(const ImportContext& context, const GodotNode& body, PropertyValue velocity) {
    const Vec2 flat = space_of(body) == NodeSpace::two_d ? velocity.vec2() : Vec2{};
    return context.to_world(body).transform_vector(space_of(body) == NodeSpace::two_d ? Vec3{flat.x, flat.y, 0}
                                                                                      : velocity.vec3());
}

void make_crate(const ImportContext& context, const GodotNode& body, sim::EntityDef& def) {
    const bool is_2d = space_of(body) == NodeSpace::two_d;
    const auto damping = [&](std::string_view kind, double fallback) {
        const bool replaces = body[fmt::format("{}_damp_mode", kind)].integer(0) == 1;
        const PropertyValue common =
            context.project.setting("physics", fmt::format("{}d/default_{}_damp", is_2d ? 2 : 3, kind));
        return std::clamp(body[fmt::format("{}_damp", kind)].number(0) + (replaces ? 0 : common.number(fallback)), 0.0,
                          1000.0);
    };
    def.kind = sim::EntityKind::crate;
    def.mass = body["mass"].number(1);
    def.damping = damping("linear", 0.1);
    def.angular_damping = damping("angular", is_2d ? 1 : 0.1);
    def.velocity = world_velocity(context, body, body["linear_velocity"]);
    def.spin = is_2d ? context.plane.normal() * -body["angular_velocity"].number(0)
                     : context.request.pose.rotation * body["angular_velocity"].vec3();
    if (is_2d) def.plane = context.plane;
    // Seen from above, it is gravity that keeps a crate on the ground.
    if (!is_2d || context.plane.kind == PlaneKind::wall)
        def.gravity_scale = std::clamp(body["gravity_scale"].number(1), -100.0, 100.0);
    def.locked = {locked_axes(body, "linear", context.request.pose.rotation),
                  locked_axes(body, "angular", context.request.pose.rotation)};
}

// Godot takes the lesser of two frictions, whose default is 1, and Helipad their geometric mean. The numbers are chosen
// so that the two agree where a dynamic body meets a fixed one, and either has no material.
sim::Surface surface_of(const std::optional<GodotObject>& material, bool is_dynamic) {
    const GodotObject values = material.value_or(GodotObject{});
    const double friction = std::clamp(values["friction"].number(1), 0.0, values["rough"].boolean(false) ? 7.0 : 1.0);
    const double usual = sim::Surface{}.friction;
    return {friction * friction * (is_dynamic ? 1 / usual : usual),
            values["absorbent"].boolean(false) ? 0 : std::clamp(values["bounce"].number(0), 0.0, 1.0)};
}

}  // namespace

bool is_dynamic_body(const GodotNode& node) {
    constexpr int make_static = 1;
    return role_of(node) == NodeRole::rigid_body && !node["freeze"].boolean(false) &&
           (is_processed(node) || node["disable_mode"].integer(0) != make_static) &&
           (locked_axes(node, "linear") != all_axes || locked_axes(node, "angular") != all_axes);
}

bool has_assigned_kind(const ImportContext& context, const GodotNode& node) {
    const ImportRequest& request = context.request;
    if (node["metadata/kind"] || !is_zero(node["metadata/climbable"])) return true;
    if (request.kinds.empty() && request.movements.empty()) return false;
    // An area that moves is still a trigger.
    return role_of(node) == NodeRole::area ? selected(request.kinds, node.name, source_of(node)).has_value()
                                           : request.kind_for(node.name, source_of(node)).has_value();
}

void apply_body_properties(ImportContext& context, const GodotNode& body, sim::EntityDef& def) {
    const NodeRole role = role_of(body);
    if (role == NodeRole::area || role == NodeRole::tile_map || role == NodeRole::group) return;
    const bool is_dynamic = is_dynamic_body(body);
    if (is_dynamic) make_crate(context, body, def);
    def.filter = context.layers.filter_of(body, is_dynamic);
    if (has_assigned_kind(context, body)) def.filter.mask |= character_layer;
    if (CollisionLayers::separates_characters(def.filter)) context.level.separates_characters = true;

    const PropertyValue material = body[role == NodeRole::grid_map ? "physics_material" : "physics_material_override"];
    sim::Surface surface = surface_of(context.resource(body, material), is_dynamic);
    const Vec3 conveyor = world_velocity(context, body, body["constant_linear_velocity"]);
    if (length(conveyor) > 100) fail_at(body, "its constant_linear_velocity is past the limit of 100 m a second");
    surface.velocity = inverse(def.pose.rotation) * conveyor;
    if (surface != sim::Surface{}) def.surface = surface;
}

void report_unread_properties(ImportContext& context, const GodotNode& body) {
    for (const std::string_view key :
         {"constant_angular_velocity", "center_of_mass_mode", "inertia", "sleeping", "custom_integrator",
          "constant_force", "constant_torque", "engine_force", "brake", "steering", "gravity_space_override",
          "linear_damp_space_override", "angular_damp_space_override", "wind_force_magnitude"}) {
        // A script's own variable may have such a name.
        const bool is_own = is_one_of(key, {"engine_force", "brake", "steering"})
                                ? body.type == "VehicleBody3D"
                                : role_of(body) != NodeRole::character;
        if (is_own && !is_zero(body[key]))
            context.warn(body, fmt::format("its {} is left out, since Helipad has no such thing", key));
    }
}

}  // namespace helipad::formats::godot
