#include "server/formats/world_file/read_entity.hpp"

namespace helipad::formats {
namespace {

// One layer's number, or a list of them.
void read_layers(const TomlTable& table, std::string_view key, std::uint32_t& bits) {
    constexpr std::int64_t layer_count = 32;
    const auto value = table.find(key);
    if (!value) return;
    bits = 0;
    for (const TomlValue& layer : value->is_list() ? value->list(layer_count) : std::vector{*value}) {
        if (layer.integer() < 1 || layer.integer() > layer_count)
            layer.fail("must be a layer's number from 1 to 32, or a list of them such as [1, 3]");
        bits |= 1U << static_cast<unsigned>(layer.integer() - 1);
    }
}

void read_axes(const TomlTable& table, std::string_view key, std::uint8_t& bits) {
    if (table.find(key)) bits = 0;
    for (const TomlValue& axis : table.list(key, 3)) bits |= 1U << parse_choice(axis, {"x", "y", "z"});
}

void read_surface(const TomlTable& table, sim::EntityDef& entity) {
    if (!table.find("friction") && !table.find("bounce") && !table.find("surface_velocity")) return;
    sim::Surface surface = entity.surface.value_or(sim::Surface{});
    table.read("friction", surface.friction, up_to(100));
    table.read("bounce", surface.bounce, up_to(1));
    table.read("surface_velocity", surface.velocity, plus_or_minus(100));
    entity.surface = surface;
}

}  // namespace

void read_collision_filter(const TomlTable& table, sim::CollisionFilter& filter) {
    read_layers(table, "collision_layer", filter.layers);
    read_layers(table, "collision_mask", filter.mask);
}

void read_body_properties(const TomlTable& table, sim::EntityDef& entity) {
    constexpr std::uint8_t all_axes = 7;
    read_collision_filter(table, entity.filter);
    if (!entity.parent.empty())
        table.warn_if_present({"collision_layer", "collision_mask"}, "on a part; give it to the parent");
    if (is_sensor(entity.kind)) {
        table.warn_if_present({"friction", "bounce", "surface_velocity"}, "on what nothing collides with");
    } else {
        read_surface(table, entity);
    }
    if (!is_dynamic(entity.kind)) {
        table.warn_if_present({"gravity_scale", "lock_position", "lock_rotation"},
                              "here; it is for a crate or a helicopter");
        return;
    }
    table.read("gravity_scale", entity.gravity_scale, plus_or_minus(100));
    read_axes(table, "lock_position", entity.locked.position);
    read_axes(table, "lock_rotation", entity.locked.rotation);
    const sim::LockedAxes& locked = entity.locked;
    const Vec3 free = sim::without_axes({1, 1, 1}, locked.position);
    const bool only_across_plane = entity.plane && length(cross(free, entity.plane->normal())) < 1e-4;
    if (locked.rotation == all_axes && (locked.position == all_axes || only_across_plane))
        table.value_or_table("lock_position").fail("leaves the body no way to move; write kind = \"solid\" instead");
}

void inherit_body_properties(const sim::EntityDef& parent, sim::EntityDef& part) {
    part.filter = parent.filter;
    if (part.surface || !parent.surface) return;
    part.surface = parent.surface;
    part.surface->velocity = inverse(part.pose.rotation) * parent.surface->velocity;
}

}  // namespace helipad::formats
