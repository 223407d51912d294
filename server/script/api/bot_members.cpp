#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/text.hpp"
#include "core/wire/limits.hpp"
#include "server/script/api/members.hpp"

// Characters that scripts drive, with the inputs that a client would send.
namespace helipad::script {
namespace {

JSValue create_bot(const NativeCall& call) {
    constexpr std::uint64_t steps_to_create = 5000;
    const std::string name = call.text(call[0]);
    const Vec3 position = call.vector(call[1]);
    call.check_keys(call[2], {"rotation", "data"});
    const OwnedValue rotation = call.get_property(call[2], "rotation");
    const double yaw = is_nullish(*rotation) ? 0 : yaw_of(call.rotation(*rotation));
    const std::string data = call.json(*call.get_property(call[2], "data"));
    if (name.empty() || name.size() > protocol::max_name_bytes || printable(name) != name)
        throw ArgumentError{
            fmt::format("a name is 1 to {} bytes, without control characters", protocol::max_name_bytes)};

    const sim::Entity* const namesake = call.host.world.find(name);
    // During a restore, a script is given the bot that its first run made.
    if (call.host.restoring())
        return call.player_to_js(namesake != nullptr && namesake->def->bot ? namesake->id : no_such_entity);
    if (namesake != nullptr) throw ClusterScriptError{fmt::format("the name \"{}\" is taken", name)};
    call.take_token(call.script.create_limit, "items created");
    call.script.runtime().spend(steps_to_create);
    const std::optional<sim::EntityId> id = call.host.api.create_bot(name, data, {position, yaw});
    if (id) call.host.remove_on_undo(*id);
    if (id && yaw != 0) call.host.world.look(*id, yaw_rotation(yaw));
    if (!id) call.script.warn_once("createBot failed: the world holds all the entities that it can");
    return call.player_to_js(id.value_or(no_such_entity));
}

JSValue is_bot(const NativeCall& call) {
    const sim::EntityDef* def = call.host.def_of(call.this_handle().id);
    return js_boolean(def != nullptr && def->bot);
}

// None if the input is to be ignored.
sim::EntityId driven_bot(const NativeCall& call) {
    constexpr std::uint64_t steps_per_input = 20;
    const sim::Entity* const entity = call.host.world.find(call.this_handle().id);
    if (entity != nullptr && !entity->def->bot) throw ClusterScriptError{"only a bot takes its inputs from a script"};
    call.script.runtime().spend(steps_per_input);
    return entity != nullptr && !call.host.restoring() ? entity->id : sim::EntityId::none;
}

JSValue steer_bot(const NativeCall& call) {
    const double axis = is_nullish(call[1]) ? 0 : std::clamp(call.number(call[1]), -1.0, 1.0);
    const Vec2 direction = call.vector2(call[0]);
    call.host.world.steer(driven_bot(call), {direction, std::nullopt, axis});
    return JS_UNDEFINED;
}

JSValue aim_bot(const NativeCall& call) {
    const Quat camera = call.rotation(call[0]);
    call.host.world.look(driven_bot(call), camera);
    return JS_UNDEFINED;
}

JSValue hold_bot_button(const NativeCall& call) {
    sim::World& world = call.host.world;
    const std::string name = call.text(call[0]);
    const std::optional<sim::ButtonBits> bit = sim::find_button(world.def().buttons, name);
    if (!bit)
        throw ArgumentError{fmt::format("there is no button \"{:.64}\"; this world has {}", name,
                                        fmt::join(world.def().buttons, ", "))};
    const sim::EntityId bot = driven_bot(call);
    const sim::ButtonBits held = world.movement_state(bot).buttons;
    world.hold_buttons(bot, is_undefined(call[1]) || call.boolean(call[1]) ? held | *bit : held & ~*bit, std::nullopt);
    return JS_UNDEFINED;
}

JSValue make_bot_jump(const NativeCall& call) {
    call.host.world.jump(driven_bot(call));
    return JS_UNDEFINED;
}

JSValue seat_bot(const NativeCall& call) {
    const auto vehicle = is_nullish(call[0]) ? std::nullopt : std::optional(NativeCall::handle(call[0]).id);
    call.script.runtime().spend(steps_to_send);
    return js_boolean(call.host.world.ride(driven_bot(call), vehicle) == sim::RideResult::boarded);
}

JSValue unseat_bot(const NativeCall& call) {
    call.script.runtime().spend(steps_to_send);
    return js_boolean(call.host.world.dismount(driven_bot(call)));
}

}  // namespace

std::span<const NativeMember> bot_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"createBot", create_bot},
        {"bots", [](const NativeCall& c) { return c.players_to_js(c.host.api.bots()); }},
    });
    return members;
}

std::span<const NativeMember> bot_input_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"isBot", is_bot, property},
        {"steer", steer_bot},
        {"look", aim_bot},
        {"hold", hold_bot_button},
        {"jump", make_bot_jump},
        {"ride", seat_bot},
        {"dismount", unseat_bot},
    });
    return members;
}

}  // namespace helipad::script
