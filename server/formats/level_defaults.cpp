#include "server/formats/level_defaults.hpp"

#include <fmt/format.h>

#include "server/formats/spawn_search/spawn_search.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/world_bounds.hpp"

namespace helipad::formats {
namespace {

constexpr double ground_thickness = 1;
constexpr double min_ground_size = 10;  // metres across
constexpr double kill_height_margin = 20;

bool has_ground(const std::vector<PlacedEntity>& entities, const Bounds& map, double height) {
    constexpr double near = 0.25;
    const Vec3 middle = lerp(map.min, map.max, 0.5);
    const Bounds below{{middle.x, height - ground_thickness, middle.z}, {middle.x, height, middle.z}};
    return std::ranges::any_of(entities, [&](const PlacedEntity& entity) {
        return entity.root->kind == sim::EntityKind::solid && overlaps(entity.bounds, below) &&
               entity.bounds.max.y < height + near;
    });
}

// The bounds of the world and of the levels' spawn points.
std::optional<Bounds> bounds_with_spawn_points(std::span<const LevelImport> imports, const sim::WorldDef& world) {
    std::optional<Bounds> bounds = world_bounds(world);
    for (const LevelImport& import : imports) {
        for (const LevelSpawnPoint& spawn : import.level.spawn_points) {
            const Vec3 feet = spawn.point.position;
            if (length(feet) <= max_distance) extend_bounds(bounds, {feet, feet});
        }
    }
    return bounds;
}

}  // namespace

void separate_characters(std::span<LevelImport> imports, WorldDraft& draft) {
    const auto import =
        std::ranges::find_if(imports, [](const LevelImport& each) { return each.level.separates_characters; });
    if (import == imports.end()) return;
    sim::WorldDef& world = draft.world;
    world.character.filter.layers = (world.character.filter.layers & ~1U) | character_layer;
    import->report.additions.emplace_back("collision layer 32 for characters, in place of layer 1");
    // To the world file, layer 1 still has the characters.
    const auto follow = [](sim::EntityDef& entity) {
        if ((entity.filter.mask & 1U) != 0) entity.filter.mask |= character_layer;
    };
    std::ranges::for_each(std::span(world.entities.edit()).first(draft.world_file_entities), follow);
    std::ranges::for_each(world.templates, follow);
    std::ranges::for_each(world.spawners, follow, &sim::SpawnerDef::entity);
}

void add_grounds(std::span<LevelImport> imports, WorldDraft& draft) {
    const auto needs_ground = [](const LevelImport& import) {
        return !import.has_explicit_plane && import.level.plane && import.level.plane->kind == PlaneKind::floor;
    };
    const auto import = std::ranges::find_if(imports, needs_ground);
    if (import == imports.end()) return;
    const Vec3 origin = import->level.plane->origin;
    const Bounds map = bounds_with_spawn_points(imports, draft.world).value_or(Bounds{origin, origin});
    if (has_ground(placed_entities(draft.world), map, origin.y)) return;
    if (draft.world.entities.size() + static_cast<std::size_t>(draft.world.max_players) >= sim::max_entities)
        fail_at({.file = import->report.file},
                fmt::format("its ground passes the limit of {} entities", sim::max_entities));

    const auto across = [](double metres) { return std::clamp(metres, min_ground_size, max_distance); };
    const Vec3 size{across(map.max.x - map.min.x), ground_thickness, across(map.max.z - map.min.z)};
    const Vec3 middle = lerp(map.min, map.max, 0.5);
    const std::string name = draft.entities.add_unique("ground");
    draft.world.entities.edit().push_back(
        {.name = name, .shape = {.size = size}, .pose = {{middle.x, origin.y - ground_thickness / 2, middle.z}, {}}});
    import->report.additions.push_back(
        fmt::format("\"{}\", a solid of {:.6g} x {:.6g} m to stand on", name, size.x, size.z));
}

void fit_bounds(std::span<const LevelImport> imports, UnsetBounds unset, sim::WorldDef& world) {
    const std::optional<Bounds> bounds = imports.empty() ? std::nullopt : bounds_with_spawn_points(imports, world);
    if (!bounds) return;
    if (unset.kill_height) {
        const double below = std::clamp(bounds->min.y - kill_height_margin, -max_distance, -kill_height_margin);
        const bool all_on_given_planes = std::ranges::all_of(imports, &LevelImport::has_explicit_plane);
        world.kill_height = all_on_given_planes ? std::min(world.kill_height, below) : below;
    }
    if (unset.world_radius) {
        const double farthest = length(lerp(bounds->min, bounds->max, 0.5)) + distance(bounds->min, bounds->max) / 2;
        world.world_radius = std::clamp(2 * farthest, world.world_radius, max_distance);
    }
}

void ensure_spawn_points(std::span<LevelImport> imports, WorldDraft& draft) {
    sim::WorldDef& world = draft.world;
    if (imports.empty() || !world.spawn_points.empty()) return;
    for (const LevelImport& import : imports) add_imported_spawn_points(import, draft);
    if (!world.spawn_points.empty()) return;

    ImportReport& report = imports.front().report;
    // A world file's own solids are built on the assumption that players start at the origin.
    const bool own_scenery = std::ranges::any_of(placed_entities(world), [&](const PlacedEntity& entity) {
        return entity.root->kind == sim::EntityKind::solid &&
               entity.def < world.entities.begin() + draft.world_file_entities;
    });
    if (own_scenery && can_stand_at(world, {})) return;
    const std::optional<Vec3> feet = find_spawn_position(world);
    if (!feet) {
        draft.warn(
            format_file_error(report.file, 0,
                              "there is no spawn point and nothing to stand on, so players will fall; give the level "
                              "collision shapes, or add a solid [[entity]]"));
        return;
    }
    world.spawn_points.push_back({*feet});
    report.additions.push_back(fmt::format("a spawn point at [{:.2f}, {:.2f}, {:.2f}]", feet->x, feet->y, feet->z));
}

void warn_of_missing_ground(std::span<const LevelImport> imports, WorldDraft& draft) {
    if (imports.empty() || draft.world.gravity >= 0) return;
    for (const Vec3 feet : starts_without_ground(draft.world)) {
        SourceLocation source{.file = imports.front().report.file};
        for (const LevelImport& import : imports)
            for (const LevelSpawnPoint& spawn : import.level.spawn_points)
                if (spawn.point.position == feet) source = spawn.source;
        const std::string why = fmt::format(
            "nothing is under the start at [{:.2f}, {:.2f}, {:.2f}], so players will fall; move it, or see whether "
            "`check` lists the ground as skipped",
            feet.x, feet.y, feet.z);
        draft.warn(format_file_error(source.file, source.line, with_prefix(source.place, why)));
    }
}

}  // namespace helipad::formats
