#include <numbers>

#include <fmt/format.h>

#include "server/formats/world_file/imports.hpp"
#include "server/formats/world_file/mesh_tools.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/read_entity.hpp"

namespace helipad::formats {
namespace {

// A reference may use a node's path, which the simulation does not know.
void resolve_facing_source(const TomlValue& value, const WorldDraft& draft, sim::EntityDef& entity) {
    const auto facing = value.find("face_movement");
    const auto source = facing ? facing->find("source") : std::nullopt;
    if (!source) return;
    const std::string& name = draft.entities.name_of(*source);
    if (entity.face_movement) entity.face_movement->source = name;
}

void check_parents(const WorldDraft& draft, const EntityErrorCallback& fail_entity) {
    const sim::SharedList<sim::EntityDef>& entities = draft.world.entities;
    std::vector<std::size_t> part_counts(entities.size());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        if (entities[i].parent.empty()) continue;
        const std::size_t index = draft.entities.index_of(entities[i].parent);
        const sim::EntityDef& parent = entities[index];
        if (index == i) fail_entity(i, "parent", "an entity cannot be a part of itself");
        if (!parent.parent.empty())
            fail_entity(i, "parent",
                        fmt::format("{} is a part itself, of {}; name an entity that has no parent",
                                    in_quotes(parent.name), in_quotes(parent.parent)));
        if (++part_counts[index] > max_parts)
            fail_entity(i, "parent",
                        fmt::format("{} is past the limit of {} parts", in_quotes(parent.name), max_parts));
    }
}

void check_counts(const sim::WorldDef& world, const EntityErrorCallback& fail_entity) {
    if (world.entities.size() + static_cast<std::size_t>(world.max_players) > sim::max_entities)
        fail_entity(world.entities.size() - 1, "",
                    fmt::format("{} entities and a max_players of {} pass the limit of {} together",
                                world.entities.size(), world.max_players, sim::max_entities));
    std::size_t scripts = world.script ? 1 : 0;
    for (std::size_t i = 0; i < world.entities.size(); ++i)
        if (world.entities[i].script && ++scripts > sim::max_scripts)
            fail_entity(i, "script", fmt::format("is past the limit of {} scripts running at once", sim::max_scripts));
}

void read_speeds(const TomlTable& table, sim::SpawnerDef& spawner) {
    if (!spawner.path->plane) {
        // The defaults are in pixels.
        spawner.min_speed /= Plane{}.pixels_per_meter;
        spawner.max_speed /= Plane{}.pixels_per_meter;
    }
    const auto value = table.find("speed");
    if (!value) return;
    const std::vector<TomlValue> ends = value->is_list() ? value->list(max_values) : std::vector{*value, *value};
    if (ends.size() != 2) value->fail("must be one number, or [least, greatest]");
    const NumberRange range = up_to(max_mob_speed * units_per_meter(*spawner.path));
    spawner.min_speed = parse_number(ends[0], range);
    spawner.max_speed = parse_number(ends[1], range);
    if (spawner.min_speed > spawner.max_speed) value->fail("must be [least, greatest]; swap the two");
}

void read_spawner_entity(const TomlTable& spawner_table, WorldDraft& draft, sim::SpawnerDef& spawner) {
    spawner.entity.kind = sim::EntityKind::mob;
    spawner.entity.name = spawner.name;
    const auto value = spawner_table.find("entity");
    if (!value) return;
    const TomlTable table = entity_table(*value);
    if (const auto kind = table.find("kind"); kind && lower_case(kind->text()) != "mob")
        kind->fail(fmt::format("a spawner makes only mobs; write \"mob\" for {}", in_quotes(kind->text())));
    for (const std::string_view key : {"parent", "follow"})
        if (const auto found = table.find(key)) found->fail("a spawned mob flies straight, by itself; remove this key");
    table.warn_if_present({"position", "rotation", "velocity"}, "on a spawned mob, which the spawner places and aims");
    spawner.entity = read_runtime_entity(table, draft, sim::EntityKind::mob);
    spawner.entity.pose = {};
    spawner.entity.velocity = {};
    spawner.entity.name = spawner.name;
    table.read_name("name", spawner.entity.name);
}

sim::SpawnerDef read_spawner(const TomlTable& table, WorldDraft& draft, NameRegistry& names) {
    sim::SpawnerDef spawner;
    spawner.name = names.add(table);
    spawner.path = draft.world.paths[draft.paths.find(table.require("path"))];
    table.read("interval", spawner.interval, {0.001, 86'400});
    table.read("lifetime", spawner.lifetime, {0.001, 86'400});
    if (const auto spread = table.find("spread"); spread && spread->number() > 3.142)
        spread->fail(fmt::format("is in radians to each side, from 0 to 3.142; {} degrees are {:.6g}", spread->number(),
                                 spread->number() * std::numbers::pi / 180));
    table.read("spread", spawner.spread, up_to(3.142));
    read_speeds(table, spawner);
    read_spawner_entity(table, draft, spawner);
    return spawner;
}

}  // namespace

sim::EntityDef read_runtime_entity(const TomlTable& table, WorldDraft& draft, sim::EntityKind default_kind) {
    sim::EntityDef entity = read_entity(table, draft, default_kind);
    resolve_facing_source(table.value(), draft, entity);
    if (entity.shape.type != ShapeType::mesh) return entity;
    if (needs_hull(entity.kind)) {
        entity.shape = hull_of(entity.shape, draft);
    } else if (entity.shape.mesh->triangles.size() > max_mesh_triangles) {
        table.value_or_table("shape").fail(
            fmt::format("has {} triangles, and what is made while the world runs may have {}",
                        entity.shape.mesh->triangles.size(), max_mesh_triangles));
    }
    return entity;
}

void read_entities(const TomlTable& root, std::span<LevelImport> imports, WorldDraft& draft) {
    std::vector<sim::EntityDef>& entities = draft.world.entities.edit();
    const std::vector<TomlValue> values = root.list("entity", sim::max_entities);
    entities.reserve(values.size());
    for (const TomlValue& value : values) {
        const TomlTable table = entity_table(value);
        std::string name = draft.entities.add(table);
        entities.emplace_back(read_entity(table, draft, sim::EntityKind::solid)).name = std::move(name);
    }
    draft.world_file_entities = values.size();
    const std::vector<const SourceLocation*> sources = add_imported_entities(imports, draft);
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (const auto parent = values[i].find("parent")) entities[i].parent = draft.entities.name_of(*parent);
        resolve_facing_source(values[i], draft, entities[i]);
    }
    const EntityErrorCallback fail_entity = [&](std::size_t index, std::string_view key, const std::string& why) {
        if (index < values.size()) values[index].find(key).value_or(values[index]).fail(why);
        if (index - values.size() < sources.size()) fail_at(*sources[index - values.size()], why);
        root.value().fail(why);
    };
    check_parents(draft, fail_entity);
    convert_and_split_meshes(draft, fail_entity);
    check_counts(draft.world, fail_entity);
    for (sim::EntityDef& part : draft.world.entities.edit())
        if (!part.parent.empty())
            inherit_body_properties(draft.world.entities[draft.entities.index_of(part.parent)], part);
}

void read_spawners(const TomlTable& root, WorldDraft& draft) {
    NameRegistry names("spawner");
    double alive = static_cast<double>(draft.world.entities.size()) + draft.world.max_players;
    for (const TomlValue& value : root.list("spawner", max_spawners)) {
        const TomlTable table(value, {"name", "path", "interval", "speed", "spread", "lifetime", "entity"});
        const sim::SpawnerDef& spawner = draft.world.spawners.emplace_back(read_spawner(table, draft, names));
        const double mobs = std::ceil(std::max(spawner.lifetime, 1.0 / draft.world.tick_rate) / spawner.interval);
        alive += mobs;
        if (alive > sim::max_entities)
            table.value_or_table("interval")
                .fail(fmt::format("keeps {} mobs alive, which takes the world past the limit of {} entities; raise "
                                  "interval or lower lifetime",
                                  mobs, sim::max_entities));
    }
}

void read_templates(const TomlTable& root, WorldDraft& draft) {
    NameRegistry names("template");
    for (const TomlValue& value : root.list("template", max_templates)) {
        const TomlTable table = entity_table(value);
        std::string name = names.add(table);
        for (const std::string_view key : {"parent", "follow"})
            if (const auto found = table.find(key)) found->fail("a script places what it creates; remove this key");
        table.warn_if_present({"position", "rotation"}, "on a template, which createItem places");
        draft.world.templates.emplace_back(read_runtime_entity(table, draft, sim::EntityKind::solid)).name =
            std::move(name);
    }
}

}  // namespace helipad::formats
