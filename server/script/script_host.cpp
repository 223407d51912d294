#include "server/script/script_host.hpp"

#include <fmt/format.h>

namespace helipad::script {

using sim::EntityId;

ScriptHost::ScriptHost(sim::World& scripted, LogCallback log, const ScriptCheckpoint* saved, CheckMemory check_memory,
                       OnError error_listener)
    : world(scripted),
      api(scripted),
      script_log(scripted, std::move(log)),
      usage(std::move(check_memory)),
      send_limit(world.def().limits.room_send_to.rate, world.def().limits.room_send_to.burst, world.def().tick_rate),
      on_error(std::move(error_listener)) {
    if (world.def().script) add_script(EntityId::none, nullptr);
    for (const sim::Entity* entity : world.entities())
        if (entity->def->script) add_script(entity->id, entity->def);
    api.set_hooks(this);
    // The history must be there before the first shot, and other worlds should not pay for it.
    if (std::ranges::any_of(world.def().scripts,
                            [](const auto& script) { return script->source.find("asSeenBy") != std::string::npos; }))
        api.keep_history();
    const std::vector<EntityId> first = new_scripts_;
    if (saved != nullptr) restore(*saved);
    for (const EntityId id : first) find(id)->load();
}

ScriptHost::~ScriptHost() {
    api.set_hooks(nullptr);
}

void ScriptHost::before_step() {
    const Time began = Clock::now();
    visibility.forget_retired(world.tick());
    const std::vector<QueuedCall> calls = std::exchange(queued_calls_, {});
    start_new_scripts();
    for (const QueuedCall& queued : calls) deliver(queued);
    for (const auto& [id, script] : scripts_)
        if (script->started) script->run_due_timers();
    update_all(Callback::update);
    update_all(Callback::physics_update);
    start_new_scripts();  // those just created, before their first step
    for (const auto& [id, def] : std::exchange(removed_defs_, {})) shared.erase(id);
    remove_destroyed();
    time_spent += Clock::now() - began;
}

void ScriptHost::remove_destroyed() {
    for (const EntityId entity : std::exchange(pending_destroy_, {})) api.remove(entity);
}

void ScriptHost::add_script(EntityId id, std::shared_ptr<const sim::EntityDef> def) {
    scripts_.emplace(id, std::make_unique<ScriptInstance>(*this, id, std::move(def)));
    new_scripts_.push_back(id);
}

// An onStart may create more. Past a few generations they wait a tick, or such a chain could hold up the world.
void ScriptHost::start_new_scripts() {
    constexpr int most_generations = 4;
    for (int generation = 0; generation < most_generations && !new_scripts_.empty(); ++generation) {
        for (const EntityId id : std::exchange(new_scripts_, {})) {
            ScriptInstance* const script = find(id);
            if (script == nullptr) continue;
            script->load();
            script->started = true;
            visibility.starting.erase(id);
            script->call(Callback::start, {});
        }
    }
}

void ScriptHost::deliver(const QueuedCall& queued) {
    ScriptInstance* const script = find(queued.target);
    if (script == nullptr) return;
    if (!script->started) {
        queued_calls_.push_back(queued);
    } else if (queued.callback != Callback::receive ||
               (queued.from_player ? script->receives_from_players : script->receives_from_items)) {
        script->call(queued.callback, queued.arguments);
    } else if (queued.from_player && !script->disabled()) {
        script->warn_once(
            "a player's message was dropped; to receive it, write $.onReceive(callback, { player: true })");
    }
}

void ScriptHost::update_all(Callback callback) {
    const Sendable seconds = Packer().number(1.0 / world.def().tick_rate).take();
    for (const auto& [id, script] : scripts_)
        if (script->started) script->call(callback, seconds);
}

ScriptInstance* ScriptHost::find(EntityId id) const {
    const auto found = scripts_.find(id);
    return found != scripts_.end() ? found->second.get() : nullptr;
}

ScriptInstance* ScriptHost::script_for(EntityId id) const {
    const sim::Entity* entity = world.find(id);
    if (entity == nullptr) return nullptr;
    return entity->def->script || whole_of(*entity) == EntityId::none ? find(id) : find(whole_of(*entity));
}

void ScriptHost::post(EntityId target, Callback callback, const Packer& arguments) {
    const ScriptInstance* script = find(target);
    if (script == nullptr || (script->started && !script->has_callback(callback))) return;
    queued_calls_.push_back({target, callback, arguments.bytes()});
}

void ScriptHost::post_message(EntityId target, std::string_view type, std::string_view argument, EntityHandle sender) {
    if (find(target) == nullptr || restoring()) return;
    queued_calls_.push_back(
        {target, Callback::receive, Packer().text(type).packed(argument).handle(sender).take(), sender.is_player});
    if (!sender.is_player)
        undo.add([this, index = std::ssize(queued_calls_) - 1] { queued_calls_.erase(queued_calls_.begin() + index); });
}

void ScriptHost::post_to_all(Callback callback, const Packer& arguments) {
    for (const auto& [id, script] : scripts_) post(id, callback, arguments);
}

void ScriptHost::destroy(EntityId entity) {
    if (restoring()) return;
    ScriptInstance* const script = find(entity);
    const bool was_pending = script != nullptr && std::exchange(script->pending_destroy, true);
    pending_destroy_.push_back(entity);
    undo.add([this, script, was_pending] {
        pending_destroy_.pop_back();
        if (script != nullptr) script->pending_destroy = was_pending;
    });
}

void ScriptHost::notify(Notice notice) {
    notices.push_back(std::move(notice));
    undo.add([this] { notices.pop_back(); });
}

void ScriptHost::request(ServerRequest wanted) {
    if (restoring()) return;
    requests.push_back(std::move(wanted));
    undo.add([this] { requests.pop_back(); });
}

bool ScriptHost::deliver(const ExternalEvent& event) {
    // An empty room does not tick, so nothing would take them.
    constexpr std::size_t max_waiting = 4096;
    using enum ExternalEvent::Kind;
    if (event.kind == move_failure) {
        post_to_all(Callback::move_failed, Packer().player(static_cast<EntityId>(event.id)).text(event.text));
    } else if (event.kind == admin_message) {
        const ScriptInstance* const rules = find(EntityId::none);
        if (rules == nullptr || !rules->has_callback(Callback::admin_message) || queued_calls_.size() >= max_waiting)
            return false;
        post(EntityId::none, Callback::admin_message, Packer().text(event.text).json(event.json));
    } else if (const auto call = backend_calls.take(event.id)) {
        queued_calls_.push_back(call->ending(event.kind == backend_reply, event.text));
    }
    return true;
}

SharedStates::Entry* ScriptHost::edit_shared(EntityId entity) {
    if (entity != EntityId::none && world.find(entity) == nullptr) return nullptr;
    if (SharedStates::Entry* entry = shared.find_or_add(entity)) return entry;
    throw ClusterScriptError{fmt::format("{} entities have a shared state already", max_shared_entities),
                             ClusterScriptError::size};
}

void ScriptHost::remove_on_undo(EntityId entity) {
    undo.add([this, entity] {
        const bool was_read_only = std::exchange(api.read_only, false);
        api.remove(entity);
        api.read_only = was_read_only;
    });
}

std::optional<EntityHandle> ScriptHost::handle_of(EntityId entity) const {
    const sim::Entity* found = world.find(entity);
    if (found != nullptr && whole_of(*found) != EntityId::none && !found->def->script)
        found = world.find(whole_of(*found));
    if (found == nullptr || (found->def->kind == sim::EntityKind::solid && !found->def->script)) return std::nullopt;
    return EntityHandle{found->id, found->def->kind == sim::EntityKind::character};
}

void ScriptHost::pack_other(Packer& out, EntityId entity) const {
    const std::optional<EntityHandle> other = handle_of(entity);
    const auto add = [&](std::string_view key, bool applies) {
        out.key(key);
        applies ? out.handle(*other) : out.tag(SendableTag::null);
    };
    add("handle", other.has_value());
    out.key("object").object();
    add("itemHandle", other && !other->is_player);
    add("playerHandle", other && other->is_player);
    out.end();
}

const sim::EntityDef* ScriptHost::def_of(EntityId entity) const {
    if (const sim::Entity* found = world.find(entity)) return found->def.get();
    const auto gone = removed_defs_.find(entity);
    return gone != removed_defs_.end() ? gone->second.get() : nullptr;
}

std::uint64_t ScriptHost::hash() const {
    sim::StateHasher hasher;
    for (const auto& [id, script] : scripts_) hasher(script->hash());
    for (const auto& [name, group] : groups)
        for (const auto& [key, value] : group.values()) hasher(name, key, value);
    for (const auto& [key, value] : public_store.values()) hasher(key, value);
    for (const auto& [id, entry] : shared.all()) {
        for (const auto& [key, value] : entry.store.values()) hasher(id, key, value);
        if (!entry.audiences) continue;
        for (const auto& [key, players] : *entry.audiences) hasher(id, key, players);
    }
    for (const QueuedCall& queued : queued_calls_) hasher(queued.target, queued.callback, queued.arguments);
    return hasher.value();
}

// ---- World events, posted as callbacks ----

void ScriptHost::on_event(const sim::HookEvent& event) {
    std::visit([this](const auto& body) { this->handle(body); }, event);
}

void ScriptHost::handle(const sim::EntityAdded& added) {
    const auto& def = world.find(added.entity)->def;
    if (is_player(*def)) post_to_all(Callback::join, Packer().player(added.entity));
    if (!def->script) return;
    if (can_add_script()) {
        add_script(added.entity, def);
        visibility.starting.insert(added.entity);
    } else if (const LogSource source{def->script->file, def->name};
               script_log.is_first_warning(source, "too many scripts")) {
        script_log.warn(source, {}, fmt::format("it gets no script, as {} are running already", sim::max_scripts));
    }
}

void ScriptHost::handle(const sim::EntityRemoved& removed) {
    scripts_.erase(removed.entity);
    visibility.retire(world, removed.entity);
    removed_defs_.emplace(removed.entity, removed.def);
    if (is_player(*removed.def)) post_to_all(Callback::leave, Packer().player(removed.entity));
}

// cluster's vehicles have one seat, so a script gets events only for the pilot's.
void ScriptHost::handle(const sim::SeatChange& change) {
    ScriptInstance* const script = script_for(change.vehicle);
    if (script == nullptr || change.seat != 0) return;
    script->owner = change.player;
    post_steer(*script, change.player, {}, 0);
    post(script->id(), Callback::ride, Packer().boolean(change.boarded).player(change.player));
}

void ScriptHost::handle(const sim::PilotSteer& steered) {
    if (ScriptInstance* script = script_for(steered.vehicle)) {
        post_steer(*script, steered.player, steered.steer.direction, steered.steer.additional_axis);
    }
}

void ScriptHost::post_steer(ScriptInstance& script, EntityId player, Vec2 direction, double additional_axis) {
    if (std::exchange(script.steer, direction) != direction) {
        post(script.id(), Callback::steer, Packer().vector2(direction).player(player));
    }
    if (std::exchange(script.additional_axis, additional_axis) != additional_axis) {
        post(script.id(), Callback::steer_additional_axis, Packer().number(additional_axis).player(player));
    }
}

void ScriptHost::handle(const sim::PilotLook& looked) {
    const ScriptInstance* script = script_for(looked.vehicle);
    if (script == nullptr || script->def()->forward_camera.empty()) return;
    post_message(script->id(), script->def()->forward_camera, Packer().rotation(looked.camera).bytes(),
                 {looked.player, true});
}

void ScriptHost::handle(const sim::ButtonChange& change) {
    post_to_all(Callback::button,
                Packer().player(change.player).text(world.def().buttons.at(change.button)).boolean(change.down));
}

void ScriptHost::handle(const sim::GrabChange& change) {
    constexpr bool left_hand = false;
    if (ScriptInstance* script = find(change.item)) script->owner = change.player;
    post(change.item, Callback::grab, Packer().boolean(change.grabbed).boolean(left_hand).player(change.player));
}

void ScriptHost::handle(const sim::ItemUse& used) {
    post(used.item, Callback::use, Packer().boolean(used.down).player(used.player));
}

void ScriptHost::handle(const sim::CollisionEvent& collision) {
    Packer out;
    pack_other(out.object(), collision.other);
    out.key("impulse").vector(collision.impulse).key("relativeVelocity").vector(collision.relative_velocity);
    out.key("collidePoints").array().object().key("selfNode").tag(SendableTag::self);
    out.key("hit").object().key("point").vector(collision.point).key("normal").vector(collision.normal).end();
    post(collision.body, Callback::collide, out.end().end().end());
}

void ScriptHost::handle(const sim::MobHit& hit) {
    post_about(hit.mob, Callback::mob_hit, Packer().player(hit.player).handle({hit.mob}));
}

void ScriptHost::handle(const sim::TileCrossing& crossing) {
    Packer arguments;
    arguments.boolean(crossing.entered).handle(handle_to(crossing.entity));
    pack_cell(arguments, *crossing.layer, crossing.cell);
    post_about(crossing.entity, Callback::tile, arguments);
}

void ScriptHost::handle(const sim::TriggerCrossing& crossing) {
    post_about(crossing.trigger, crossing.entered ? Callback::enter : Callback::exit,
               Packer().handle(handle_to(crossing.entity)).handle({crossing.trigger}));
}

void ScriptHost::post_about(EntityId entity, Callback callback, const Packer& arguments) {
    post(EntityId::none, callback, arguments);
    if (const ScriptInstance* script = script_for(entity)) post(script->id(), callback, arguments);
}

EntityHandle ScriptHost::handle_to(EntityId entity) const {
    const sim::EntityDef* const def = def_of(entity);
    return {entity, def != nullptr && def->kind == sim::EntityKind::character};
}

void pack_cell(Packer& out, const TileLayer& layer, Cell cell) {
    const Tile* tile = layer.at(cell);
    out.object().key("layer").text(layer.name).key("x").number(cell.x).key("y").number(cell.y).key("tile");
    tile != nullptr ? out.text(tile->name) : out.tag(SendableTag::null);
    out.key("data").json(tile != nullptr ? std::string_view(tile->data) : std::string_view{}).end();
}

}  // namespace helipad::script
