#include "server/formats/import/tiled/object_roles.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/level/keywords.hpp"
#include "server/formats/import/tiled/collision_polygons.hpp"

namespace helipad::formats::tiled {
namespace {

bool is_line(const TiledObject& object) {
    return !object.tile && (object.shape == ObjectShape::polygon || object.shape == ObjectShape::polyline);
}

std::string text_property(const Properties& properties, const char* key) {
    const auto found = properties.find(key);
    return found != properties.end() && found->is_string() ? found->get<std::string>() : "";
}

// False if the class means nothing to Helipad.
bool set_role_from_class(ClassifiedObject& classified, const std::string& class_name) {
    const std::string word = normalized_word(class_name);
    const std::optional<sim::EntityKind> kind = sim::kind_named(word == "ladder" || word == "oneway" ? "solid" : word);
    if (kind && kind != sim::EntityKind::character) {
        classified.role = ObjectRole::entity;
        classified.kind = *kind;
    } else if (is_spawn_point_name(word) && !is_line(*classified.object)) {
        classified.role = ObjectRole::spawn_point;
    } else if (word == "path" && is_line(*classified.object)) {
        classified.role = ObjectRole::path;
    }
    return classified.role != ObjectRole::none;
}

void choose_role(ClassifiedObject& classified, const TiledLayer& layer, const std::string& tile_class) {
    const TiledObject& object = *classified.object;
    if (set_role_from_class(classified, text_property(classified.keys, "kind"))) classified.keys.erase("kind");
    const bool has_role = classified.role != ObjectRole::none || set_role_from_class(classified, object.class_name) ||
                          set_role_from_class(classified, tile_class) ||
                          (is_spawn_point_name(object.name) && set_role_from_class(classified, object.name)) ||
                          set_role_from_class(classified, layer.class_name);
    const CollisionFlags& flags = classified.flags;
    const bool on_collision_layer =
        is_collision_layer(layer) && object.shape != ObjectShape::polyline && object.shape != ObjectShape::point;
    if (!has_role && (on_collision_layer || flags.solid == true || flags.climbable == true || flags.one_way == true))
        set_role_from_class(classified, "solid");
    const bool is_fixed = classified.role == ObjectRole::entity && classified.kind == sim::EntityKind::solid;
    if (is_fixed && flags.solid == false && flags.climbable != true) classified.role = ObjectRole::none;
    if (is_line(object) && classified.role == ObjectRole::none) classified.role = ObjectRole::path;
}

ClassifiedObject classify_object(const TiledObject& object, const TiledLayer& layer, const LayerKeys& layer_keys,
                                 ImportBudget& budget) {
    ClassifiedObject classified{
        .object = &object, .offset = layer.offset, .class_name = object.class_name, .keys = layer.properties};
    classified.flags = take_collision_flags(classified.keys, layer.class_name);
    std::string tile_class;
    if (object.tile) {
        const TileInfo& tile = object.tile->tileset->tile(object.tile->id);
        budget.count_bytes(64 * tile.shapes.size(), object.source);
        Properties properties = tile.properties;
        CollisionFlags flags = take_tile_flags(tile, properties);
        if (!flags.solid && has_collision_shapes(tile)) flags.solid = true;
        // As on a tile layer, a layer that is not solid holds decoration.
        classified.flags = classified.flags.with_defaults(flags);
        merge_json(classified.keys, properties);
        tile_class = tile.class_name;
    }
    classified.keys.erase("name");
    Properties own = object.properties;
    classified.flags = take_collision_flags(own, object.class_name).with_defaults(classified.flags);
    classified.flags =
        CollisionFlags{layer_keys.solid, layer_keys.climbable, layer_keys.one_way}.with_defaults(classified.flags);
    merge_json(classified.keys, own);
    if (layer_keys.depth) classified.keys["depth"] = *layer_keys.depth;
    if (classified.class_name.empty()) classified.class_name = tile_class.empty() ? layer.class_name : tile_class;
    budget.count_bytes(approximate_bytes(classified.keys) + classified.class_name.size(), object.source);
    choose_role(classified, layer, tile_class);

    classified.name = text_property(classified.keys, "name");
    if (!classified.name.empty()) classified.keys.erase("name");
    if (classified.name.empty()) classified.name = object.name;
    if (classified.name.empty())
        classified.name =
            fmt::format("{}-{}", classified.class_name.empty() ? "object" : classified.class_name, object.id);
    return classified;
}

// A name stands for a reference only if nothing else has it.
void resolve_references(TiledMap& map, std::vector<ClassifiedObject>& objects, ImportBudget& budget) {
    std::map<std::uint64_t, ClassifiedObject*> by_id;
    std::map<std::string, std::size_t> name_counts;
    for (ClassifiedObject& classified : objects) {
        by_id.emplace(classified.object->id, &classified);
        ++name_counts[classified.name];
    }
    const auto resolve = [&](Properties& reference, std::uint64_t id) {
        const auto found = by_id.find(id);
        if (found == by_id.end()) {
            reference = fmt::format("deleted object {}", id);
            return;
        }
        std::string& name = found->second->name;
        while (name_counts[name] > 1) ++name_counts[name += fmt::format("-{}", id)];
        budget.count_bytes(name.size(), map.source);
        reference = name;
    };
    for (ClassifiedObject& classified : objects) for_each_reference(classified.keys, resolve);
    for (TiledLayer& layer : map.layers) for_each_reference(layer.properties, resolve);
    for_each_reference(map.properties, resolve);
}

// A route is often drawn on the layer of what follows it, and must not take that layer's class.
void mark_followed_paths(std::vector<ClassifiedObject>& objects) {
    std::set<std::string> followed;
    for (const ClassifiedObject& classified : objects)
        if (classified.keys.contains("follow")) followed.insert(text_property(classified.keys["follow"], "path"));
    for (ClassifiedObject& classified : objects)
        if (is_line(*classified.object) && followed.contains(classified.name)) classified.role = ObjectRole::path;
}

}  // namespace

std::vector<ClassifiedObject> classify_objects(TiledMap& map, const ImportRequest& request, ImportBudget& budget) {
    std::vector<ClassifiedObject> objects;
    for (const TiledLayer& layer : map.layers) {
        const LayerKeys keys = layer_keys_of(request.layers, layer.name, layer.source);
        if (keys.skip == true) continue;
        for (const TiledObject& object : layer.objects) {
            ClassifiedObject& classified = objects.emplace_back(classify_object(object, layer, keys, budget));
            if (classified.role != ObjectRole::none) continue;
            if (const auto kind = request.kind_for(classified.name, object.source))
                set_role_from_class(classified, std::string(sim::name_of(*kind)));
        }
    }
    resolve_references(map, objects, budget);
    mark_followed_paths(objects);
    return objects;
}

}  // namespace helipad::formats::tiled
