#include "server/storage/saves/reload.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/base/input_error.hpp"
#include "server/storage/saves/reload_merge.hpp"

namespace helipad::storage {
namespace {

OpenedSave fit_to_world(const room::GameCheckpoint& checkpoint, const WorldFingerprint& from, const sim::WorldDef& to,
                        const WorldFingerprint& to_fingerprint) {
    return read_save(write_save(checkpoint, from, {}), to, to_fingerprint);
}

// Spawned entities have other ids here than in the live game, and so other random numbers. Their scripts must do
// nothing.
void blank_script(sim::EntityDef& made) {
    if (made.script) made.script = std::make_shared<const sim::ScriptDef>(made.script->file, "");
}

// A new game of `def`, just after its scripts have started. Entities have the ids of `live`, which seed their random
// numbers. Scripts that are new to `live` are left out, since they will start for real.
room::GameCheckpoint checkpoint_after_start(sim::WorldDef def, const room::GameCheckpoint& live,
                                            const script::CheckMemory& check_memory) {
    const auto is_running = [&](sim::EntityId id) { return sim::find_by_id(live.scripts.scripts, id) != nullptr; };
    const auto ids = sim::defined_ids(live.world);
    sim::WorldCheckpoint fresh{live.world.epoch, live.world.epoch, live.world.last_id};
    for (sim::EntityDef entity : def.entities) {
        const auto known = ids.find(entity.name);
        const sim::EntityId id = known != ids.end() ? known->second : sim::EntityId{++fresh.last_id};
        if (known != ids.end() && !is_running(id)) entity.script = nullptr;
        fresh.entities.push_back({id, std::make_shared<const sim::EntityDef>(std::move(entity))});
    }
    std::ranges::sort(fresh.entities, {}, &sim::SavedEntity::id);
    const auto fresh_ids = sim::defined_ids(fresh);
    for (const sim::JointDef& joint : def.joints)
        fresh.joints.emplace(joint.name, *sim::defined_joint(joint, fresh_ids));
    if (!is_running(sim::EntityId::none)) def.script = nullptr;
    for (sim::EntityDef& entity : def.templates) blank_script(entity);
    for (sim::SpawnerDef& spawner : def.spawners) blank_script(spawner.entity);

    sim::World world = sim::restore_checkpoint(std::move(def), fresh);
    script::ScriptSystem scripts(world, [](script::Severity, std::string_view) {}, nullptr, check_memory);
    if (live.world.tick > live.world.epoch) scripts.start();
    return {sim::capture_checkpoint(world), scripts.checkpoint()};
}

}  // namespace

OpenedSave checkpoint_for_reload(const room::Game& game, const sim::WorldDef& from, const sim::WorldDef& to,
                                 const script::CheckMemory& check_memory) {
    const WorldFingerprint old_fingerprint(from);
    const WorldFingerprint new_fingerprint(to);
    OpenedSave save = fit_to_world(game.checkpoint(), old_fingerprint, to, new_fingerprint);
    room::GameCheckpoint& live = save.checkpoint;
    if (live.scripts.scripts.empty()) return save;

    const OpenedSave before =
        fit_to_world(checkpoint_after_start(from, live, check_memory), old_fingerprint, to, new_fingerprint);
    const OpenedSave after =
        fit_to_world(checkpoint_after_start(to, live, check_memory), new_fingerprint, to, new_fingerprint);
    merge_startup_changes(before.checkpoint, after.checkpoint, live);
    if (live.world.entities.size() > sim::max_entities) throw InputError("the world would hold too many entities");
    if (const std::optional<std::string> fault = script::validate_checkpoint(live.scripts)) throw InputError(*fault);
    return save;
}

}  // namespace helipad::storage
