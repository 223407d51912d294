#include "server/formats/tiled/objects.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "server/formats/level/json_text.hpp"
#include "server/formats/level/words.hpp"
#include "server/formats/tiled/outlines.hpp"

namespace helipad::formats::tiled {
namespace {

bool is_line(const Object& object) {
    return !object.tile && (object.form == Form::polygon || object.form == Form::polyline);
}

std::string text_under(const Properties& properties, const char* key) {
    const auto found = properties.find(key);
    return found != properties.end() && found->is_string() ? found->get<std::string>() : "";
}

// False if the class means nothing to Helipad.
bool cast_as(Thing& thing, const std::string& class_name) {
    const std::string word = bare_word(class_name);
    const std::optional<sim::Kind> kind = sim::kind_named(word == "ladder" || word == "oneway" ? "solid" : word);
    if (kind && kind != sim::Kind::character) {
        thing.role = Role::entity;
        thing.kind = *kind;
    } else if (marks_spawn_point(word) && !is_line(*thing.object)) {
        thing.role = Role::spawn_point;
    } else if (word == "path" && is_line(*thing.object)) {
        thing.role = Role::path;
    }
    return thing.role != Role::none;
}

// Tiled has no word for it, but this is what games call such a layer.
bool holds_collisions(const Layer& layer) {
    const std::string word = bare_word(layer.name);
    return word == "collision" || word == "collisions" || word == "colliders";
}

void choose_role(Thing& thing, const Layer& layer, const std::string& tile_class) {
    const Object& object = *thing.object;
    if (cast_as(thing, text_under(thing.keys, "kind"))) thing.keys.erase("kind");
    const bool cast = thing.role != Role::none || cast_as(thing, object.class_name) || cast_as(thing, tile_class) ||
                      (marks_spawn_point(object.name) && cast_as(thing, object.name)) ||
                      cast_as(thing, layer.class_name);
    const Traits& traits = thing.traits;
    const bool on_collision_layer =
        holds_collisions(layer) && object.form != Form::polyline && object.form != Form::point;
    if (!cast && (on_collision_layer || traits.solid == true || traits.climbable == true || traits.one_way == true))
        cast_as(thing, "solid");
    const bool is_fixed = thing.role == Role::entity && thing.kind == sim::Kind::solid;
    if (is_fixed && traits.solid == false && traits.climbable != true) thing.role = Role::none;
    if (is_line(object) && thing.role == Role::none) thing.role = Role::path;
}

Thing thing_of(const Object& object, const Layer& layer, Budget& budget) {
    Thing thing{.object = &object, .offset = layer.offset, .class_name = object.class_name, .keys = layer.properties};
    thing.traits = take_traits(thing.keys, layer.class_name);
    std::string tile_class;
    if (object.tile) {
        const TileInfo& tile = object.tile->tileset->tile(object.tile->id);
        budget.spend_bytes(64 * tile.shapes.size(), object.source);
        Properties properties = tile.properties;
        Traits traits = take_tile_traits(tile, properties);
        if (!traits.solid && has_collision_shapes(tile)) traits.solid = true;
        // As on a tile layer, a layer that is not solid holds decoration.
        thing.traits = thing.traits.over(traits);
        lay_over(thing.keys, properties);
        tile_class = tile.class_name;
    }
    thing.keys.erase("name");
    Properties own = object.properties;
    thing.traits = take_traits(own, object.class_name).over(thing.traits);
    lay_over(thing.keys, own);
    if (thing.class_name.empty()) thing.class_name = tile_class.empty() ? layer.class_name : tile_class;
    budget.spend_bytes(weight_of(thing.keys) + thing.class_name.size(), object.source);
    choose_role(thing, layer, tile_class);

    thing.name = text_under(thing.keys, "name");
    if (!thing.name.empty()) thing.keys.erase("name");
    if (thing.name.empty()) thing.name = object.name;
    if (thing.name.empty())
        thing.name = fmt::format("{}-{}", thing.class_name.empty() ? "object" : thing.class_name, object.id);
    return thing;
}

// A name stands for a reference only if nothing else has it.
void name_references(Map& map, std::vector<Thing>& things, Budget& budget) {
    std::map<std::uint64_t, Thing*> by_id;
    std::map<std::string, std::size_t> bearers;
    for (Thing& thing : things) {
        by_id.emplace(thing.object->id, &thing);
        ++bearers[thing.name];
    }
    const auto resolve = [&](Properties& reference, std::uint64_t id) {
        const auto found = by_id.find(id);
        if (found == by_id.end()) {
            reference = fmt::format("deleted object {}", id);
            return;
        }
        std::string& name = found->second->name;
        while (bearers[name] > 1) ++bearers[name += fmt::format("-{}", id)];
        budget.spend_bytes(name.size(), map.source);
        reference = name;
    };
    for (Thing& thing : things) for_each_reference(thing.keys, resolve);
    for (Layer& layer : map.layers) for_each_reference(layer.properties, resolve);
    for_each_reference(map.properties, resolve);
}

// A route is often drawn on the layer of what follows it, and must not take that layer's class.
void keep_routes(std::vector<Thing>& things) {
    std::set<std::string> followed;
    for (const Thing& thing : things)
        if (thing.keys.contains("follow")) followed.insert(text_under(thing.keys["follow"], "path"));
    for (Thing& thing : things)
        if (is_line(*thing.object) && followed.contains(thing.name)) thing.role = Role::path;
}

}  // namespace

std::vector<Thing> things_of(Map& map, const LevelRequest& request, Budget& budget) {
    std::vector<Thing> things;
    for (const Layer& layer : map.layers) {
        for (const Object& object : layer.objects) {
            Thing& thing = things.emplace_back(thing_of(object, layer, budget));
            if (thing.role != Role::none) continue;
            if (const auto kind = request.kind_for(thing.name, object.source.place))
                cast_as(thing, std::string(sim::name_of(*kind)));
        }
    }
    name_references(map, things, budget);
    keep_routes(things);
    return things;
}

}  // namespace helipad::formats::tiled
