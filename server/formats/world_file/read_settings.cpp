#include <numbers>

#include <fmt/format.h>

#include "server/formats/world_file/editor_keys.hpp"
#include "server/formats/world_file/read_controllers.hpp"
#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {
namespace {

void read_rate_limit(const TomlTable& limits, std::string_view message, sim::RateLimit& limit) {
    const auto value = limits.find(message);
    if (!value) return;
    const TomlTable table(*value, {"rate", "burst"});
    table.read("rate", limit.rate, {0.001, 1e6});
    table.read("burst", limit.burst, {1, 1e6});
}

void read_limits(const TomlValue& value, sim::InputLimits& limits) {
    const TomlTable table(value, {"steer", "camera", "jump", "ride", "dismount", "tile_query", "send_to",
                                  "room_send_to", "interact", "grab", "use"});
    read_rate_limit(table, "steer", limits.steer);
    read_rate_limit(table, "camera", limits.camera);
    read_rate_limit(table, "jump", limits.jump);
    read_rate_limit(table, "ride", limits.ride);
    read_rate_limit(table, "dismount", limits.dismount);
    read_rate_limit(table, "tile_query", limits.tile_query);
    read_rate_limit(table, "send_to", limits.send_to);
    read_rate_limit(table, "room_send_to", limits.room_send_to);
    read_rate_limit(table, "interact", limits.interact);
    read_rate_limit(table, "grab", limits.grab);
    read_rate_limit(table, "use", limits.use);
}

Plane parse_wall_plane(const TomlValue& value, const WorldDraft& draft) {
    const Plane& plane = draft.world.planes[draft.planes.find(value)];
    if (plane.kind != PlaneKind::wall)
        value.fail("is a floor, which characters walk on anyway; name a plane of kind = \"wall\", or remove this key");
    return plane;
}

// `data` is for the controller.
void read_character(const TomlValue& value, WorldDraft& draft, sim::CharacterDef& character, std::string& data) {
    const TomlTable table(value, {"radius", "height", "step_height", "max_slope", "walk_speed", "jump_speed",
                                  "climb_speed", "carry_grace", "keep_momentum", "ride_reach", "plane", "controller",
                                  "data", "collision_layer", "collision_mask"});
    table.read("radius", character.radius, {0.05, 10});
    table.read("height", character.height, {0.1, 50});
    if (character.height < 2 * character.radius)
        table.value_or_table("height").fail(fmt::format(
            "a height of {} is less than twice the radius of {}; change one", character.height, character.radius));
    character.step_height = std::min(character.step_height, character.height / 2);
    table.read("step_height", character.step_height, up_to(character.height));
    if (const auto slope = table.find("max_slope"); slope && slope->number() > 1.571)
        slope->fail(fmt::format("is in radians, from 0 to 1.571; {} degrees are {:.6g}", slope->number(),
                                slope->number() * std::numbers::pi / 180));
    table.read("max_slope", character.max_slope, up_to(1.571));
    table.read("walk_speed", character.walk_speed, up_to(100));
    table.read("jump_speed", character.jump_speed, up_to(100));
    table.read("climb_speed", character.climb_speed, up_to(100));
    table.read("carry_grace", character.carry_grace, up_to(60));
    table.read("keep_momentum", character.keep_momentum);
    table.read("ride_reach", character.ride_reach, up_to(1000));
    read_collision_filter(table, character.filter);
    if (const auto plane = table.find("plane")) character.plane = parse_wall_plane(*plane, draft);
    if (const auto controller = table.find("controller")) character.controller = read_controller(*controller, draft);
    if (const auto own = table.find("data")) data = merged_data(data, own->json(max_entity_data_bytes));
    if (!character.controller) table.warn_if_present({"data"}, "without a controller to read it");
}

void read_rates(const TomlTable& root, sim::WorldDef& world) {
    root.read("tick_rate", world.tick_rate, {1, 240});
    world.limits.steer.rate = world.tick_rate;
    world.snapshot_rate = std::min(world.snapshot_rate, world.tick_rate);
    root.read("snapshot_rate", world.snapshot_rate, {1, 240});
    if (world.snapshot_rate > world.tick_rate)
        root.value_or_table("snapshot_rate").fail(fmt::format("must not exceed the tick_rate of {}", world.tick_rate));
}

}  // namespace

void read_settings(const TomlTable& root, WorldDraft& draft) {
    sim::WorldDef& world = draft.world;
    root.read_name("name", world.name);
    read_rates(root, world);
    root.read("gravity", world.gravity, plus_or_minus(1000));
    if (world.gravity > 0) root.value_or_table("gravity").warn("is positive, so things fall upwards; Earth's is -9.81");
    if (const auto seed = root.find("seed")) {
        if (seed->integer() < 0) seed->fail("must not be negative");
        world.seed = static_cast<std::uint64_t>(seed->integer());
    }
    root.read("interest_radius", world.interest_radius, {1, 10 * max_distance});
    root.read("max_players", world.max_players, {1, 10'000});
    root.read("max_spectators", world.max_spectators, {0, 10'000});
    root.read("kill_height", world.kill_height, plus_or_minus(max_distance));
    root.read("world_radius", world.world_radius, {1, max_distance});
    for (const TomlValue& limits : root.find_all("limits")) read_limits(limits, world.limits);
    root.read("max_rewind", world.max_rewind, up_to(2));
    std::string data;
    for (const TomlValue& character : root.find_all("character"))
        read_character(character, draft, world.character, data);
    if (const auto& controller = world.character.controller) {
        world.character.controller = std::make_shared<const sim::ControllerDef>(
            sim::ControllerDef{{controller->source.file, controller->source.text, data}});
    }
}

void read_spawn_points(const TomlTable& root, sim::WorldDef& world) {
    for (const TomlValue& value : root.list("spawn_point", max_spawn_points)) {
        const TomlTable table(value, {"position", "yaw"});
        sim::SpawnPoint& point = world.spawn_points.emplace_back();
        table.read("position", point.position, plus_or_minus(max_distance));
        table.read_angle("yaw", point.yaw);
        if (const std::string why = out_of_bounds(world, point.position); !why.empty())
            table.value_or_table("position").fail(why);
    }
}

std::string out_of_bounds(const sim::WorldDef& world, Vec3 position) {
    if (position.y < world.kill_height)
        return fmt::format("is below the kill_height of {}; raise it, or lower kill_height", world.kill_height);
    if (length(position) > world.world_radius)
        return fmt::format("is beyond the world_radius of {}; move it in, or raise world_radius", world.world_radius);
    return {};
}

}  // namespace helipad::formats
