#include <numbers>
#include <tuple>

#include <fmt/format.h>

#include "server/formats/entity.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {
namespace {

void check_source(const Value& entity, const Draft& draft) {
    const auto facing = entity.find("face_movement");
    if (const auto source = facing ? facing->find("source") : std::nullopt) std::ignore = draft.entities.find(*source);
}

void check_parents(const std::vector<Value>& values, const Draft& draft) {
    std::vector<std::size_t> part_counts(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto reference = values[i].find("parent");
        if (!reference) continue;
        const std::size_t index = draft.entities.find(*reference);
        const sim::EntityDef& parent = draft.world.entities[index];
        if (index == i) reference->fail("an entity cannot be a part of itself");
        if (!parent.parent.empty())
            reference->fail(fmt::format("{} is a part itself, of {}; name an entity that has no parent",
                                        in_quotes(parent.name), in_quotes(parent.parent)));
        if (++part_counts[index] > max_parts)
            reference->fail(fmt::format("{} is past the limit of {} parts", in_quotes(parent.name), max_parts));
    }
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
    check_source(*value, draft);
    spawner.entity = read_entity(table, draft, sim::Kind::mob);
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

void read_entities(const Table& root, Draft& draft) {
    const std::vector<Value> values = root.list("entity", sim::max_entities);
    if (values.size() + static_cast<std::size_t>(draft.world.max_players) > sim::max_entities)
        values.back().fail(fmt::format("{} entities and a max_players of {} pass the limit of {} together",
                                       values.size(), draft.world.max_players, sim::max_entities));
    draft.world.entities.reserve(values.size());
    std::size_t scripts = draft.world.script ? 1 : 0;
    for (const Value& value : values) {
        const Table table = entity_table(value);
        if (const auto script = table.find("script"); script && ++scripts > sim::max_scripts)
            script->fail(fmt::format("is past the limit of {} scripts running at once", sim::max_scripts));
        std::string name = draft.entities.add(table);
        draft.world.entities.emplace_back(read_entity(table, draft, sim::Kind::solid)).name = std::move(name);
    }
    check_parents(values, draft);
    for (const Value& value : values) check_source(value, draft);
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
        check_source(value, draft);
        draft.world.templates.emplace_back(read_entity(table, draft, sim::Kind::solid)).name = std::move(name);
    }
}

}  // namespace helipad::formats
