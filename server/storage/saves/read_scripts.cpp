#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "server/storage/common/block_file.hpp"
#include "server/storage/saves/save_reader.hpp"

namespace helipad::storage {
namespace {

script::StateValues read_values(const google::protobuf::RepeatedPtrField<pb::Value>& in) {
    script::StateValues values;
    for (const pb::Value& entry : in) values.emplace(entry.key(), entry.value());
    return values;
}

// In order, and each once.
std::vector<sim::EntityId> read_ids(const SaveReader& reader,
                                    const google::protobuf::RepeatedField<std::uint32_t>& in) {
    std::set<sim::EntityId> ids;
    for (const std::uint32_t id : in) ids.insert(reader.checked_id(id));
    ids.erase(sim::EntityId::none);
    return {ids.begin(), ids.end()};
}

script::SavedScript read_script(const SaveReader& reader, const pb::Script& in) {
    const Vec3 steer = read_vector(in.steer(), 2, "a steer");
    script::SavedScript script{.id = reader.checked_id(in.entity()),
                               .loaded = in.loaded(),
                               .started = in.started(),
                               .created = in.created(),
                               .state = read_values(in.state()),
                               .draws = in.draws(),
                               .owner = reader.checked_id(in.owner()),
                               .steer = {steer.x, steer.y},
                               .additional_axis = steer.z};
    if (in.has_group()) script.group = in.group();
    if (in.has_random()) script.random = std::make_shared<const std::mt19937_64>(read_generator(in.random()));
    for (const pb::FirstItems& first : in.first_items()) {
        std::vector<sim::EntityId>& items = script.startup_items[first.template_name()];
        for (const std::uint32_t item : first.entities()) items.push_back(reader.checked_id(item));
    }
    if (in.has_audience()) {
        script.audience = {in.audience().everyone(), read_ids(reader, in.audience().players())};
    }
    return script;
}

script::SavedShared read_shared(const SaveReader& reader, const pb::Shared& in) {
    script::SavedShared shared{read_values(in.state())};
    for (const pb::RestrictedKey& key : in.restricted())
        shared.audiences.emplace(key.key(), read_ids(reader, key.players()));
    return shared;
}

std::shared_ptr<const sim::ScriptDef> script_of(const SaveReader& reader, const sim::WorldCheckpoint& world,
                                                sim::EntityId id) {
    if (id == sim::EntityId::none) return reader.def.script;
    const sim::SavedEntity* const entity = sim::find_by_id(world.entities, id);
    return entity != nullptr ? entity->def->script : nullptr;
}

// A script keeps its state if it was edited or renamed, but not if it was both.
void read_each_script(SaveReader& reader, const sim::WorldCheckpoint& world, script::ScriptCheckpoint& out) {
    std::unordered_map<const sim::ScriptDef*, std::uint32_t> fingerprints;
    for (const auto& source : reader.def.scripts) fingerprints.emplace(source.get(), script_fingerprint(*source));
    std::set<sim::EntityId> seen;
    for (const pb::Script& in : reader.save.scripts().scripts()) {
        script::SavedScript script = read_script(reader, in);
        if (!seen.insert(script.id).second) fail_invalid("an entity has two scripts");
        script.source = script_of(reader, world, script.id);
        script.edited = fingerprints[script.source.get()] != in.source().fingerprint();
        if (script.source && (!script.edited || script_file_name(*script.source) == in.source().name())) {
            out.scripts.push_back(std::move(script));
        } else {
            reader.add_change_note("scripts' states dropped, as the entity is gone or has another script",
                                   in.source().name());
        }
    }
}

script::Callback callback_named(std::string_view name) {
    for (std::uint8_t number = 0; number < static_cast<std::uint8_t>(script::Callback::none); ++number)
        if (name == name_of(script::Callback{number})) return script::Callback{number};
    fail_invalid("a message is for an unknown callback");
}

script::SavedPlayer read_script_player(const SaveReader& reader, const pb::Visitor& in,
                                       const sim::WorldCheckpoint& world) {
    const sim::EntityId id = reader.checked_id(in.id());
    if (id == sim::EntityId::none || std::ranges::binary_search(world.entities, id, {}, &sim::SavedEntity::id))
        fail_invalid(fmt::format("a player has the id {}", in.id()));
    return {id,
            in.name(),
            in.data(),
            reader.checked_id(in.piloting()),
            reader.checked_id(in.holding()),
            in.using_item(),
            read_ids(reader, in.triggers())};
}

}  // namespace

script::ScriptCheckpoint read_scripts(SaveReader& reader, const sim::WorldCheckpoint& world) {
    const pb::Scripts& in = reader.save.scripts();
    if (std::cmp_greater(in.visitors_size(), sim::max_entities)) fail_invalid("it has too many players");
    script::ScriptCheckpoint out{.public_state = read_values(in.public_state())};
    read_each_script(reader, world, out);
    for (const pb::Group& group : in.groups()) out.groups.emplace(group.name(), read_values(group.state()));
    for (const pb::Shared& shared : in.shared())
        out.shared.emplace(reader.checked_id(shared.entity()), read_shared(reader, shared));
    for (const pb::Letter& call : in.mail()) {
        out.queued_calls.push_back(
            {reader.checked_id(call.target()), callback_named(call.callback()), call.arguments(), call.from_player()});
    }
    for (const pb::Visitor& script_player : in.visitors())
        out.players.push_back(read_script_player(reader, script_player, world));
    for (const pb::Visitor& script_player : in.departed())
        out.departed_players.push_back(read_script_player(reader, script_player, world));
    if (const auto fault = script::validate_checkpoint(out)) fail_invalid(*fault);
    return out;
}

}  // namespace helipad::storage
