#include "server/storage/saves/spawn_json.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "protocol/json.hpp"
#include "server/formats/world_file/editor_keys.hpp"
#include "server/formats/world_loader.hpp"

namespace helipad::storage {

sim::EntityDef entity_from_spawn_json(std::string_view spawn_json, const sim::WorldDef& world) {
    google::protobuf::Value json;
    if (protocol::parse_json(spawn_json, json) || !json.struct_value().fields().contains("template"))
        return formats::parse_entity(spawn_json, world);

    auto& keys = *json.mutable_struct_value()->mutable_fields();
    const std::string name = keys.at("template").string_value();
    keys.erase("template");
    const auto found = std::ranges::find(world.templates, name, &sim::EntityDef::name);
    if (found == world.templates.end())
        throw InputError(fmt::format("the world file has no [[template]] named \"{:.128}\"", name));
    for (const auto& [key, value] : keys) {
        if (key != "position" && key != "rotation" && key != "settings")
            throw InputError(
                fmt::format(R"(a template takes only "position", "rotation" and "settings"; remove "{:.128}")", key));
    }
    // As a script would create it.
    sim::EntityDef entity = *found;
    const sim::EntityDef given = formats::parse_entity(protocol::compact_json(json), world);
    entity.pose = given.pose;
    entity.settings = formats::merged_data(entity.settings, given.settings);
    entity.velocity = entity.pose.rotation * entity.velocity;
    entity.spin = entity.pose.rotation * entity.spin;
    return entity;
}

}  // namespace helipad::storage
