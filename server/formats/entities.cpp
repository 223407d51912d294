#include <numbers>

#include <fmt/format.h>

#include "server/formats/entity.hpp"
#include "server/formats/imports.hpp"
#include "server/formats/meshes.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {
namespace {

// A reference may use a node's path, which the simulation does not know.
void resolve_source(const Value& value, const Draft& draft, sim::EntityDef& entity) {
    const auto facing = value.find("face_movement");
    const auto source = facing ? facing->find("source") : std::nullopt;
    if (!source) return;
    const std::string& name = draft.entities.name_of(*source);
    if (entity.face_movement) entity.face_movement->source = name;
}

void check_parents(const Draft& draft, const Refuse& refuse) {
    const sim::SharedList<sim::EntityDef>& entities = draft.world.entities;
    std::vector<std::size_t> part_counts(entities.size());
    for (std::size_t i = 0; i < entities.size(); ++i) {
        if (entities[i].parent.empty()) continue;
        const std::size_t index = draft.entities.position_of(entities[i].parent);
        const sim::EntityDef& parent = entities[index];
        if (index == i) refuse(i, "parent", "an entity cannot be a part of itself");
        if (!parent.parent.empty())
            refuse(i, "parent",
                   fmt::format("{} is a part itself, of {}; name an entity that has no parent", in_quotes(parent.name),
                               in_quotes(parent.parent)));
        if (++part_counts[index] > max_parts)
            refuse(i, "parent", fmt::format("{} is past the limit of {} parts", in_quotes(parent.name), max_parts));
    }
}

void check_counts(const sim::WorldDef& world, const Refuse& refuse) {
    if (world.entities.size() + static_cast<std::size_t>(world.max_players) > sim::max_entities)
        refuse(world.entities.size() - 1, "",
               fmt::format("{} entities and a max_players of {} pass the limit of {} together", world.entities.size(),
                           world.max_players, sim::max_entities));
    std::size_t scripts = world.script ? 1 : 0;
    for (std::size_t i = 0; i < world.entities.size(); ++i)
        if (world.entities[i].script && ++scripts > sim::max_scripts)
            refuse(i, "script", fmt::format("is past the limit of {} scripts running at once", sim::max_scripts));
}

void read_speeds(const Table& table, sim::SpawnerDef& spawner) {
    if (!spawner.path->plane) {
        // The defaults are in pixels.
        spawner.min_speed /= Plane{}.pixels_per_meter;
        spawner.max_speed /= Plane{}.pixels_per_meter;
    }
    const auto value = table.find("speed");
    if (!value) return;
    const std::vector<Value> ends = value->is_list() ? value->list(max_values) : std::vector{*value, *value};
    if (ends.size() != 2) value->fail("must be one number, or [least, greatest]");
    const Range range = up_to(max_mob_speed * units_per_meter(*spawner.path));
    spawner.min_speed = number_in(ends[0], range);
    spawner.max_speed = number_in(ends[1], range);
    if (spawner.min_speed > spawner.max_speed) value->fail("must be [least, greatest]; swap the two");
}

void read_spawned(const Table& spawner_table, Draft& draft, sim::SpawnerDef& spawner) {
    spawner.entity.kind = sim::Kind::mob;
    spawner.entity.name = spawner.name;
    const auto value = spawner_table.find("entity");
    if (!value) return;
    const Table table = entity_table(*value);
    if (const auto kind = table.find("kind"); kind && lower_case(kind->text()) != "mob")
        kind->fail(fmt::format("a spawner makes only mobs; write \"mob\" for {}", in_quotes(kind->text())));
    for (const std::string_view key : {"parent", "follow"})
        if (const auto found = table.find(key)) found->fail("a spawned mob flies straight, by itself; remove this key");
    table.unused({"position", "rotation", "velocity"}, "on a spawned mob, which the spawner places and aims");
    spawner.entity = read_lone_entity(table, draft, sim::Kind::mob);
    spawner.entity.pose = {};
    spawner.entity.velocity = {};
    spawner.entity.name = spawner.name;
    table.read_name("name", spawner.entity.name);
}

sim::SpawnerDef read_spawner(const Table& table, Draft& draft, Names& names) {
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
    read_spawned(table, draft, spawner);
    return spawner;
}

}  // namespace

sim::EntityDef read_lone_entity(const Table& table, Draft& draft, sim::Kind default_kind) {
    sim::EntityDef entity = read_entity(table, draft, default_kind);
    resolve_source(table.value(), draft, entity);
    if (entity.shape.type != ShapeType::mesh) return entity;
    if (needs_hull(entity.kind)) {
        entity.shape = hull_of(entity.shape, draft);
    } else if (entity.shape.mesh->triangles.size() > max_mesh_triangles) {
        table.blame("shape").fail(fmt::format("has {} triangles, and what is made while the world runs may have {}",
                                              entity.shape.mesh->triangles.size(), max_mesh_triangles));
    }
    return entity;
}

void read_entities(const Table& root, std::span<Import> imports, Draft& draft) {
    std::vector<sim::EntityDef>& entities = draft.world.entities.edit();
    const std::vector<Value> values = root.list("entity", sim::max_entities);
    entities.reserve(values.size());
    for (const Value& value : values) {
        const Table table = entity_table(value);
        std::string name = draft.entities.add(table);
        entities.emplace_back(read_entity(table, draft, sim::Kind::solid)).name = std::move(name);
    }
    draft.typed_entities = values.size();
    const std::vector<const Source*> sources = add_imported_entities(imports, draft);
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (const auto parent = values[i].find("parent")) entities[i].parent = draft.entities.name_of(*parent);
        resolve_source(values[i], draft, entities[i]);
    }
    const Refuse refuse = [&](std::size_t index, std::string_view key, const std::string& why) {
        if (index < values.size()) values[index].find(key).value_or(values[index]).fail(why);
        if (index - values.size() < sources.size()) fail_at(*sources[index - values.size()], why);
        root.value().fail(why);
    };
    check_parents(draft, refuse);
    fit_meshes(draft, refuse);
    check_counts(draft.world, refuse);
}

void read_spawners(const Table& root, Draft& draft) {
    Names names("spawner");
    double alive = static_cast<double>(draft.world.entities.size()) + draft.world.max_players;
    for (const Value& value : root.list("spawner", max_spawners)) {
        const Table table(value, {"name", "path", "interval", "speed", "spread", "lifetime", "entity"});
        const sim::SpawnerDef& spawner = draft.world.spawners.emplace_back(read_spawner(table, draft, names));
        const double mobs = std::ceil(std::max(spawner.lifetime, 1.0 / draft.world.tick_rate) / spawner.interval);
        alive += mobs;
        if (alive > sim::max_entities)
            table.blame("interval")
                .fail(fmt::format("keeps {} mobs alive, which takes the world past the limit of {} entities; raise "
                                  "interval or lower lifetime",
                                  mobs, sim::max_entities));
    }
}

void read_templates(const Table& root, Draft& draft) {
    Names names("template");
    for (const Value& value : root.list("template", max_templates)) {
        const Table table = entity_table(value);
        std::string name = names.add(table);
        for (const std::string_view key : {"parent", "follow"})
            if (const auto found = table.find(key)) found->fail("a script places what it creates; remove this key");
        table.unused({"position", "rotation"}, "on a template, which createItem places");
        draft.world.templates.emplace_back(read_lone_entity(table, draft, sim::Kind::solid)).name = std::move(name);
    }
}

}  // namespace helipad::formats
