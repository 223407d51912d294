#include <fmt/format.h>

#include "server/script/api/members.hpp"

// What `$` does to its own item.
namespace helipad::script {
namespace {

bool has_physics(const sim::Entity& entity) {
    return sim::is_dynamic(entity.def->kind);
}

constexpr std::string_view needs_physics = "it needs an entity with physics, such as kind = \"crate\"";

sim::EntityId own_body(const NativeCall& call) {
    if (!has_physics(call.entity())) throw ClusterScriptError{std::string(needs_physics)};
    return call.script.id();
}

sim::EntityId own_movable(const NativeCall& call) {
    const sim::Entity& entity = call.entity();
    if (whole_of(entity) != sim::EntityId::none) throw IgnoredCall{"a part moves only with its parent"};
    if (entity.def->kind == sim::EntityKind::solid) throw IgnoredCall{"a solid cannot move; write kind = \"platform\""};
    return entity.id;
}

JSValue set_position(const NativeCall& call) {
    call.host.api.move_to(own_movable(call), call.vector(call[0]));
    return JS_UNDEFINED;
}

JSValue set_rotation(const NativeCall& call) {
    call.host.api.turn_to(own_movable(call), call.rotation(call[0]));
    return JS_UNDEFINED;
}

JSValue set_velocity(const NativeCall& call) {
    call.host.api.set_velocity(own_body(call), call.vector(call[0]));
    return JS_UNDEFINED;
}

JSValue set_angular_velocity(const NativeCall& call) {
    call.host.api.set_spin(own_body(call), call.spin(call[0]));
    return JS_UNDEFINED;
}

JSValue uses_gravity(const NativeCall& call) {
    return js_boolean(has_physics(call.entity()) && !call.host.api.is_weightless(call.script.id()));
}

JSValue set_use_gravity(const NativeCall& call) {
    call.host.api.set_weightless(own_body(call), !call.boolean(call[0]));
    return JS_UNDEFINED;
}

// A force lasts for one step.
template <ForceMode How, bool Impulsive>
JSValue apply_force_to_self(const NativeCall& call) {
    if (!Impulsive && call.script.running() != Callback::physics_update) {
        throw ClusterScriptError{"it can be called only in onPhysicsUpdate"};
    }
    if (!has_physics(call.entity())) throw IgnoredCall{std::string(needs_physics)};
    apply_force(call, call.script.id(), How, Impulsive ? 1 : 1.0 / call.host.world.def().tick_rate);
    return JS_UNDEFINED;
}

JSValue on_receive(const NativeCall& call) {
    const OwnedValue items = call.get_property(call[1], "item");
    const OwnedValue players = call.get_property(call[1], "player");
    call.script.set_callback(Callback::receive, call[0]);
    call.script.receives_from_items = is_nullish(*items) || call.boolean(*items);
    call.script.receives_from_players = call.boolean(*players);
    return JS_UNDEFINED;
}

// During a restore, a script is given the items that the first run made. Only a script that has been edited since makes
// more.
std::optional<sim::EntityId> restored_item(ScriptInstance& script, const std::string& name) {
    if (!script.host().restoring()) return std::nullopt;
    const std::vector<sim::EntityId>& items = script.startup_items[name];
    const std::size_t index = script.items_restored[name]++;
    if (index < items.size()) return items[index];
    return script.edited ? std::nullopt : std::optional(no_such_entity);
}

// A template's id is its name, bare or in an ItemTemplateId or a WorldItemTemplateId.
JSValue create_item(const NativeCall& call) {
    constexpr std::uint64_t steps_to_create = 5000;
    const std::string name = call.text(is_object(call[0]) ? *call.get_property(call[0], "id") : call[0]);
    Pose pose;
    try {
        pose = {call.vector(call[1]), is_nullish(call[2]) ? Quat{} : call.rotation(call[2])};
    } catch (const IgnoredCall& ignored) {
        call.script.warn_once("createItem was ignored: " + ignored.why);
        return call.to_js(EntityHandle{no_such_entity});
    }
    const bool as_member = call.boolean(*call.get_property(call[3], "asMember"));
    const auto def = call.host.api.find_template(name);
    if (!def) throw ClusterScriptError{fmt::format("the world file has no [[template]] named \"{:.128}\"", name)};
    if (const auto item = restored_item(call.script, name)) return call.to_js(EntityHandle{*item});
    call.take_token(call.script.create_limit, "items created");
    call.script.runtime().spend(steps_to_create);

    const bool fits = !def->script || call.host.can_add_script();
    const std::optional<sim::EntityId> id = fits ? call.host.api.create(def, pose) : std::nullopt;
    if (!id) call.script.warn_once("createItem failed: the world holds all the entities or scripts that it can");
    if (id) call.host.remove_on_undo(*id);
    if (ScriptInstance* script = id ? call.host.find(*id) : nullptr) {
        script->created = true;
        script->owner = call.script.owner;
        if (as_member) script->group = call.script.group;
    }
    if (const Callback running = call.script.running();
        id && (running == Callback::start || running == Callback::none)) {
        std::vector<sim::EntityId>& items = call.script.startup_items[name];
        items.push_back(*id);
        call.host.undo.add([&items] { items.pop_back(); });
    }
    return call.to_js(EntityHandle{id.value_or(no_such_entity)});
}

JSValue destroy_self(const NativeCall& call) {
    call.host.destroy(call.entity().id);
    return JS_UNDEFINED;
}

JSValue world_item_reference(const NativeCall& call) {
    const sim::Entity* entity = call.host.world.find(call.text(call[0]));
    if (entity != nullptr && entity->def->kind != sim::EntityKind::character)
        return call.to_js(EntityHandle{entity->id});
    call.script.warn_once(fmt::format("worldItemReference found no entity named \"{:.128}\"", call.text(call[0])));
    return call.to_js(EntityHandle{no_such_entity});
}

JSValue set_player_script(const NativeCall& call) {
    const EntityHandle player = NativeCall::handle(call[0]);
    if (!player.is_player) throw ArgumentError{"it takes a PlayerHandle"};
    call.take_token(call.script.handle_limit, "operations on handles");
    call.script.runtime().spend(steps_to_send);
    call.host.notify({Notice::Kind::player_script, player.id, call.script.id()});
    return JS_UNDEFINED;
}

void change_audience(const NativeCall& call, Audience audience) {
    std::ignore = call.entity();
    ScriptInstance& script = call.script;
    // What was saved stands. A script that had set none may do so now, as it may add a key to its state.
    if (call.host.restoring() && script.audience_is_saved) return;
    call.host.undo.add([&script, before = script.audience()] { script.set_audience(before); });
    script.set_audience(std::move(audience));
}

JSValue set_visible_players(const NativeCall& call) {
    change_audience(call, {false, call.players(call[0])});
    return JS_UNDEFINED;
}

JSValue clear_visible_players(const NativeCall& call) {
    change_audience(call, {});
    return JS_UNDEFINED;
}

// The server owns everything, but scripts ask for the owner to find the player who matters to the item.
JSValue get_owner(const NativeCall& call) {
    if (call.host.world.find(call.script.owner) != nullptr) return call.player_to_js(call.script.owner);
    const std::vector<sim::EntityId> players = call.host.api.players();
    return players.empty() ? JS_NULL : call.player_to_js(players.front());
}

JSValue compute_sendable_size(const NativeCall& call) {
    const PackedValue packed = call.script.pack(call[0], max_heap_bytes, max_state_depth);
    if (packed.status != PackedValue::Status::sendable) throw ArgumentError{"the value is not Sendable"};
    return call.to_js(static_cast<double>(sendable_size(packed.bytes)));
}

}  // namespace

void apply_force(const NativeCall& call, sim::EntityId body, ForceMode how, double seconds) {
    const Vec3 amount = (how == ForceMode::torque ? call.spin(call[0]) : call.vector(call[0])) * seconds;
    const Vec3 point = how == ForceMode::at_point ? call.vector(call[1]) : Vec3{};
    const sim::Entity* entity = call.host.world.find(body);
    if (entity == nullptr) return;
    if (how == ForceMode::torque) {
        call.host.api.add_impulse(body, {}, amount);
    } else {
        call.host.api.add_impulse(body, amount,
                                  how == ForceMode::at_point ? cross(point - entity->pose.position, amount) : Vec3{});
    }
}

std::span<const NativeMember> item_members() {
    using enum Callback;
    static const auto members = std::to_array<NativeMember>({
        {"id", [](const NativeCall& c) { return c.to_js(id_text(c.script.id())); }, property},
        {"itemHandle", [](const NativeCall& c) { return c.to_js(EntityHandle{c.script.id()}); }, property},
        {"computeSendableSize", compute_sendable_size},
        {"getPosition", [](const NativeCall& c) { return c.to_js(c.entity().pose.position); }},
        {"setPosition", set_position},
        {"getRotation", [](const NativeCall& c) { return c.to_js(c.entity().pose.rotation); }},
        {"setRotation", set_rotation},
        {"velocity", [](const NativeCall& c) { return c.to_js(c.entity().velocity); }, property, set_velocity},
        {"angularVelocity",
         [](const NativeCall& c) { return c.script.bridge().to_js(swap_spin_handedness(c.entity().spin)); }, property,
         set_angular_velocity},
        {"useGravity", uses_gravity, property, set_use_gravity},
        {"addForce", apply_force_to_self<ForceMode::at_centre, false>},
        {"addForceAt", apply_force_to_self<ForceMode::at_point, false>},
        {"addTorque", apply_force_to_self<ForceMode::torque, false>},
        {"addImpulsiveForce", apply_force_to_self<ForceMode::at_centre, true>},
        {"addImpulsiveForceAt", apply_force_to_self<ForceMode::at_point, true>},
        {"addImpulsiveTorque", apply_force_to_self<ForceMode::torque, true>},
        callback_member<start>(),
        callback_member<update>(),
        callback_member<physics_update>(),
        {name_of(receive), on_receive},
        callback_member<collide>(),
        callback_member<interact>(),
        callback_member<grab>(),
        callback_member<use>(),
        callback_member<ride>(),
        callback_member<steer>(),
        callback_member<steer_additional_axis>(),
        {"getGrabbingPlayer", [](const NativeCall& c) { return c.player_to_js(c.host.api.holder_of(c.script.id())); }},
        {"getRidingPlayer", [](const NativeCall& c) { return c.player_to_js(c.host.api.pilot_of(c.script.id())); }},
        {"getOwner", get_owner},
        {"createItem", create_item},
        {"destroy", destroy_self},
        {"worldItemReference", world_item_reference},
        {"setPlayerScript", set_player_script},
        {"setVisiblePlayers", set_visible_players},
        {"clearVisiblePlayers", clear_visible_players},
    });
    return members;
}

}  // namespace helipad::script
