#include "server/script/checkpoint.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/wire/limits.hpp"
#include "server/script/script_host.hpp"

namespace helipad::script {
namespace {

// False if they do not fit.
bool fill_store(StateStore& store, const StateValues& values) {
    return std::ranges::all_of(values, [&](const auto& entry) { return store.set(entry.first, entry.second); });
}

bool fits_in_store(const StateValues& values, StateStore store) {
    const int depth = store.is_public() ? protocol::max_value_depth : max_state_depth;
    const auto is_whole = [&](const auto& entry) { return count_sendables(entry.second, depth, false) == 1U; };
    return std::ranges::all_of(values, is_whole) && fill_store(store, values);
}

}  // namespace

std::optional<std::string> validate_checkpoint(const ScriptCheckpoint& checkpoint) {
    for (const SavedScript& script : checkpoint.scripts)
        if (!fits_in_store(script.state, {})) return "a script's state is malformed or too large";
    for (const auto& [name, values] : checkpoint.groups)
        if (!fits_in_store(values, {})) return "a group's state is malformed or too large";
    if (!fits_in_store(checkpoint.public_state, StateStore::for_clients()))
        return "the public state is malformed or too large";
    for (const auto& [id, shared] : checkpoint.shared)
        if (!fits_in_store(shared.values, SharedStates::Entry{}.store))
            return "a shared state is malformed or too large";
    for (const QueuedCall& queued : checkpoint.queued_calls) {
        const auto count = count_sendables(queued.arguments, max_state_depth, true);
        if (!count || *count > max_arguments) return "a message to a script is malformed";
    }
    return std::nullopt;
}

ScriptCheckpoint ScriptHost::checkpoint() const {
    ScriptCheckpoint saved{.public_state = public_store.values(), .queued_calls = queued_calls_};
    std::map<const StateStore*, const std::string*> group_names;
    for (const auto& [name, group] : groups) {
        group_names.emplace(&group, &name);
        if (!group.values().empty()) saved.groups.emplace(name, group.values());
    }
    for (const auto& [id, entry] : shared.all())
        saved.shared[id] = {entry.store.values(), entry.audiences ? *entry.audiences : KeyAudiences{}};
    for (const auto& [id, call] : backend_calls.pending())
        saved.queued_calls.push_back(call.ending(false, "the room was restarted or reloaded before the reply"));
    saved.scripts.reserve(scripts_.size());
    for (const auto& [id, script] : scripts_) {
        SavedScript& copy = saved.scripts.emplace_back(script->checkpoint());
        const std::string& group = *group_names.at(script->group);
        if (script->def() != nullptr && script->def()->group != group) copy.group = group;
    }
    for (const sim::EntityId id : api.players()) {
        const sim::Entity& character = *world.find(id);
        SavedPlayer& player = saved.players.emplace_back(SavedPlayer{id, character.def->name, character.def->data});
        if (character.seat == 0U) player.piloting = world.movement_state(id).vehicle;
        std::tie(player.holding, player.using_item) = api.held_item_of(id);
        player.triggers = api.triggers_around(id);
    }
    // Those who have only just left are still named in the queued calls.
    for (const auto& [id, def] : removed_defs_)
        if (is_player(*def)) saved.departed_players.push_back({id, def->name, def->data});
    return saved;
}

void ScriptHost::restore(const ScriptCheckpoint& saved) {
    for (const auto& [name, values] : saved.groups) fill_store(groups[name], values);
    fill_store(public_store, saved.public_state);
    for (const auto& [id, old] : saved.shared) {
        SharedStates::Entry* const entry = shared.find_or_add(id);
        if (entry == nullptr) break;
        fill_store(entry->store, old.values);
        if (!old.audiences.empty()) entry->audiences = std::make_shared<const KeyAudiences>(old.audiences);
    }
    for (const SavedScript& old : saved.scripts) {
        ScriptInstance* const script = find(old.id);
        if (script == nullptr) continue;
        fill_store(script->state, old.state);
        if (old.group) script->group = &groups[*old.group];
        script->edited = old.edited;
        script->created = old.created && script->def() != nullptr;
        script->startup_items = old.startup_items;
        script->owner = old.owner;
        script->steer = old.steer;
        script->additional_axis = old.additional_axis;
        if (script->def() != nullptr) script->set_audience(old.audience);
        script->audience_is_saved = old.audience.has_value();
    }
    rerun_startup(saved);
    std::erase_if(new_scripts_, [&](sim::EntityId id) { return find(id) == nullptr || find(id)->started; });
    queued_calls_ = saved.queued_calls;
    for (const SavedPlayer& player : saved.departed_players) removed_defs_.emplace(player.id, player.def());
    for (const SavedPlayer& player : saved.players) replay_leave(player);
    for (const auto& [id, old] : saved.shared)
        if (id != sim::EntityId::none && def_of(id) == nullptr) shared.erase(id);
}

// Each generator starts from its seed, so that a variable that was drawn at random comes out as it did at first.
void ScriptHost::rerun_startup(const ScriptCheckpoint& saved) {
    api.read_only = true;
    for (const SavedScript& old : saved.scripts)
        if (ScriptInstance* script = find(old.id); script != nullptr && old.loaded) script->load();
    for (const SavedScript& old : saved.scripts) {
        ScriptInstance* const script = find(old.id);
        if (script == nullptr || !old.loaded) continue;
        script->started = old.started;
        if (old.started) script->call(Callback::start, {});
        script->resume_random(old);
        script->items_restored.clear();
    }
    api.read_only = false;
    notices.clear();
}

void ScriptHost::replay_leave(const SavedPlayer& player) {
    if (player.piloting != sim::EntityId::none) handle(sim::SeatChange{player.id, player.piloting, 0, false});
    if (player.holding != sim::EntityId::none) {
        if (player.using_item) handle(sim::ItemUse{player.id, player.holding, false});
        handle(sim::GrabChange{player.id, player.holding, false});
    }
    removed_defs_.emplace(player.id, player.def());
    for (const sim::EntityId trigger : player.triggers) handle(sim::TriggerCrossing{player.id, trigger, false});
    handle(sim::EntityRemoved{player.id, player.def()});
}

std::shared_ptr<const sim::EntityDef> SavedPlayer::def() const {
    return std::make_shared<const sim::EntityDef>(
        sim::EntityDef{.name = name, .kind = sim::EntityKind::character, .data = data});
}

}  // namespace helipad::script
