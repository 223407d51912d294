#include <set>

#include <fmt/format.h>

#include "server/script/members.hpp"

// What `$` does to its own item.
namespace helipad::script {
namespace {

bool has_physics(const sim::Entity& entity) {
    return sim::is_loose(entity.def->kind);
}

constexpr std::string_view needs_physics = "it needs an entity with physics, such as kind = \"crate\"";

sim::EntityId own_body(const Call& call) {
    if (!has_physics(call.entity())) throw Refused{std::string(needs_physics)};
    return call.script.id();
}

sim::EntityId own_movable(const Call& call) {
    const sim::Entity& entity = call.entity();
    if (entity.parent != sim::EntityId::none) throw Ignored{"a part moves only with its parent"};
    if (entity.def->kind == sim::Kind::solid) throw Ignored{"a solid cannot move; write kind = \"platform\""};
    return entity.id;
}

JSValue set_position(const Call& call) {
    call.host.controls.move_to(own_movable(call), call.vector(call[0]));
    return JS_UNDEFINED;
}

JSValue set_rotation(const Call& call) {
    call.host.controls.turn_to(own_movable(call), call.rotation(call[0]));
    return JS_UNDEFINED;
}

JSValue set_velocity(const Call& call) {
    call.host.controls.set_velocity(own_body(call), call.vector(call[0]));
    return JS_UNDEFINED;
}

JSValue set_angular_velocity(const Call& call) {
    call.host.controls.set_spin(own_body(call), call.spin(call[0]));
    return JS_UNDEFINED;
}

JSValue uses_gravity(const Call& call) {
    return js_boolean(has_physics(call.entity()) && !call.host.controls.is_weightless(call.script.id()));
}

JSValue set_use_gravity(const Call& call) {
    call.host.controls.set_weightless(own_body(call), !call.flag(call[0]));
    return JS_UNDEFINED;
}

// A force lasts for one step.
template <Push How, bool Impulsive>
JSValue push_self(const Call& call) {
    if (!Impulsive && call.script.running() != Callback::physics_update) {
        throw Refused{"it can be called only in onPhysicsUpdate"};
    }
    if (!has_physics(call.entity())) throw Ignored{std::string(needs_physics)};
    push(call, call.script.id(), How, Impulsive ? 1 : 1.0 / call.host.world.def().tick_rate);
    return JS_UNDEFINED;
}

JSValue on_receive(const Call& call) {
    const Owned items = call.option(call[1], "item");
    const Owned players = call.option(call[1], "player");
    call.script.listen(Callback::receive, call[0]);
    call.script.hears_items = is_nothing(*items) || call.flag(*items);
    call.script.hears_players = call.flag(*players);
    return JS_UNDEFINED;
}

// A rehearsal is given the items that the first run made. Only a script that has been edited since makes more.
std::optional<sim::EntityId> rehearsed_item(Script& script, const std::string& name) {
    if (!script.host().rehearsing()) return std::nullopt;
    const std::vector<sim::EntityId>& items = script.first_items[name];
    const std::size_t index = script.items_rehearsed[name]++;
    if (index < items.size()) return items[index];
    return script.edited ? std::nullopt : std::optional(no_such_entity);
}

// A template's id is its name, bare or in an ItemTemplateId or a WorldItemTemplateId.
JSValue create_item(const Call& call) {
    constexpr std::uint64_t steps_to_create = 5000;
    const std::string name = call.text(is_object(call[0]) ? *call.option(call[0], "id") : call[0]);
    Pose pose;
    try {
        pose = {call.vector(call[1]), is_nothing(call[2]) ? Quat{} : call.rotation(call[2])};
    } catch (const Ignored& ignored) {
        call.script.warn_once("createItem was ignored: " + ignored.why);
        return call.give(Handle{no_such_entity});
    }
    const bool as_member = call.flag(*call.option(call[3], "asMember"));
    const auto def = call.host.controls.find_template(name);
    if (!def) throw Refused{fmt::format("the world file has no [[template]] named \"{:.128}\"", name)};
    if (const auto item = rehearsed_item(call.script, name)) return call.give(Handle{*item});
    call.limit(call.script.creations, "items created");
    call.script.runtime().spend(steps_to_create);

    const bool fits = !def->script || call.host.has_room_for_script();
    const std::optional<sim::EntityId> id = fits ? call.host.controls.create(def, pose) : std::nullopt;
    if (!id) call.script.warn_once("createItem failed: the world holds all the entities or scripts that it can");
    if (id) call.host.note_made(*id);
    if (Script* script = id ? call.host.find(*id) : nullptr) {
        script->created = true;
        script->owner = call.script.owner;
        if (as_member) script->group = call.script.group;
    }
    if (const Callback running = call.script.running();
        id && (running == Callback::start || running == Callback::none)) {
        std::vector<sim::EntityId>& items = call.script.first_items[name];
        items.push_back(*id);
        call.host.undo.add([&items] { items.pop_back(); });
    }
    return call.give(Handle{id.value_or(no_such_entity)});
}

JSValue destroy_self(const Call& call) {
    call.host.destroy(call.entity().id);
    return JS_UNDEFINED;
}

JSValue world_item_reference(const Call& call) {
    const sim::Entity* entity = call.host.world.find(call.text(call[0]));
    if (entity != nullptr && entity->def->kind != sim::Kind::character) return call.give(Handle{entity->id});
    call.script.warn_once(fmt::format("worldItemReference found no entity named \"{:.128}\"", call.text(call[0])));
    return call.give(Handle{no_such_entity});
}

JSValue set_player_script(const Call& call) {
    const Handle player = Call::handle(call[0]);
    if (!player.is_player) throw Misuse{"it takes a PlayerHandle"};
    call.limit(call.script.handle_operations, "operations on handles");
    call.script.runtime().spend(steps_to_send);
    call.host.notify({Notice::Kind::player_script, player.id, call.script.id()});
    return JS_UNDEFINED;
}

void change_audience(const Call& call, Audience audience) {
    std::ignore = call.entity();
    Script& script = call.script;
    // What was saved stands. A script that had set none may do so now, as it may add a key to its state.
    if (call.host.rehearsing() && script.audience_is_saved) return;
    call.host.undo.add([&script, before = script.audience()] { script.set_audience(before); });
    script.set_audience(std::move(audience));
}

JSValue set_visible_players(const Call& call) {
    constexpr std::uint64_t steps_a_player = 10;
    const Misuse misuse{"it takes an array of PlayerHandles"};
    if (checked(JS_IsArray(call.context, call[0])) == 0) throw Misuse(misuse);
    const double count = call.number(*call.option(call[0], "length"));
    std::set<sim::EntityId> players;
    for (std::uint32_t index = 0; index < count; ++index) {
        call.script.runtime().spend(steps_a_player);
        const Owned element(call.context, JS_GetPropertyUint32(call.context, call[0], index));
        // As getRidingPlayer() gives for an empty seat. To throw would leave the item in sight.
        if (is_nothing(*element)) continue;
        const std::optional<Handle> player = Bridge::handle_in(*element);
        if (!player || !player->is_player) throw Misuse(misuse);
        players.insert(player->id);
    }
    change_audience(call, {false, {players.begin(), players.end()}});
    return JS_UNDEFINED;
}

JSValue clear_visible_players(const Call& call) {
    change_audience(call, {});
    return JS_UNDEFINED;
}

// The server owns everything, but scripts ask for the owner to find the player who matters to the item.
JSValue get_owner(const Call& call) {
    if (call.host.world.find(call.script.owner) != nullptr) return call.give_player(call.script.owner);
    return call.give_player(call.host.controls.oldest_character());
}

JSValue compute_sendable_size(const Call& call) {
    const Packed packed = call.script.pack(call[0], max_heap_bytes, max_state_depth);
    if (packed.verdict != Packed::Verdict::sendable) throw Misuse{"the value is not Sendable"};
    return call.give(static_cast<double>(sendable_size(packed.bytes)));
}

}  // namespace

void push(const Call& call, sim::EntityId body, Push how, double seconds) {
    const Vec3 amount = (how == Push::torque ? call.spin(call[0]) : call.vector(call[0])) * seconds;
    const Vec3 point = how == Push::at_point ? call.vector(call[1]) : Vec3{};
    const sim::Entity* entity = call.host.world.find(body);
    if (entity == nullptr) return;
    if (how == Push::torque) {
        call.host.controls.push(body, {}, amount);
    } else {
        call.host.controls.push(body, amount,
                                how == Push::at_point ? cross(point - entity->pose.position, amount) : Vec3{});
    }
}

std::span<const Member> item_members() {
    using enum Callback;
    static const auto members = std::to_array<Member>({
        {"id", [](const Call& c) { return c.give(id_text(c.script.id())); }, property},
        {"itemHandle", [](const Call& c) { return c.give(Handle{c.script.id()}); }, property},
        {"computeSendableSize", compute_sendable_size},
        {"getPosition", [](const Call& c) { return c.give(c.entity().pose.position); }},
        {"setPosition", set_position},
        {"getRotation", [](const Call& c) { return c.give(c.entity().pose.rotation); }},
        {"setRotation", set_rotation},
        {"velocity", [](const Call& c) { return c.give(c.entity().velocity); }, property, set_velocity},
        {"angularVelocity", [](const Call& c) { return c.script.bridge().make(mirrored_spin(c.entity().spin)); },
         property, set_angular_velocity},
        {"useGravity", uses_gravity, property, set_use_gravity},
        {"addForce", push_self<Push::at_centre, false>},
        {"addForceAt", push_self<Push::at_point, false>},
        {"addTorque", push_self<Push::torque, false>},
        {"addImpulsiveForce", push_self<Push::at_centre, true>},
        {"addImpulsiveForceAt", push_self<Push::at_point, true>},
        {"addImpulsiveTorque", push_self<Push::torque, true>},
        listener<start>(),
        listener<update>(),
        listener<physics_update>(),
        {name_of(receive), on_receive},
        listener<collide>(),
        listener<interact>(),
        listener<grab>(),
        listener<use>(),
        listener<ride>(),
        listener<steer>(),
        listener<steer_additional_axis>(),
        {"getGrabbingPlayer", [](const Call& c) { return c.give_player(c.host.controls.holder_of(c.script.id())); }},
        {"getRidingPlayer", [](const Call& c) { return c.give_player(c.host.controls.pilot_of(c.script.id())); }},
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
