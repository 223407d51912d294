#include <charconv>
#include <cmath>

#include "server/script/api/members.hpp"

// `helipad`, apart from paths, tiles and spawners; and what the prelude needs for itself.
namespace helipad::script {
namespace {

EntityHandle handle_to(const sim::Entity& entity) {
    return {entity.id, entity.def->kind == sim::EntityKind::character};
}

JSValue current_tick(const NativeCall& call) {
    return call.to_js(static_cast<double>(call.host.world.tick()));
}

JSValue current_time(const NativeCall& call) {
    return call.to_js(static_cast<double>(call.host.world.tick()) / call.host.world.def().tick_rate);
}

JSValue random_between(const NativeCall& call) {
    const bool ranged = !is_undefined(call[1]);
    const double low = ranged ? number_of(call.context, call[0]) : 0;
    const double high = is_undefined(call[0]) ? 1 : number_of(call.context, call[ranged ? 1 : 0]);
    return call.to_js(low + (high - low) * call.script.random());
}

JSValue find_entity(const NativeCall& call) {
    const sim::Entity* entity = nullptr;
    if (!is_number(call[0])) {
        const std::string name(call.text(call[0]));
        entity = call.host.world.find(name);
        // A handle's id is a string.
        std::uint32_t id = 0;
        const char* const end = name.data() + name.size();
        if (entity == nullptr && std::from_chars(name.data(), end, id).ptr == end)
            entity = call.host.world.find(sim::EntityId{id});
    } else if (const double id = number_of(call.context, call[0]); id >= 1 && id < 0xFFFFFFFF && id == std::floor(id)) {
        entity = call.host.world.find(sim::EntityId{static_cast<std::uint32_t>(id)});
    }
    return entity != nullptr ? call.to_js(handle_to(*entity)) : JS_NULL;
}

JSValue inspect_entity(const NativeCall& call) {
    const sim::Entity* entity = call.host.world.find(NativeCall::handle(call[0]).id);
    if (entity == nullptr) return JS_NULL;
    Packer out;
    out.object().key("name").text(entity->def->name).key("kind").text(name_of(entity->def->kind));
    out.key("data").json(entity->def->data).key("position").vector(entity->pose.position);
    out.key("rotation").rotation(entity->pose.rotation).key("velocity").vector(entity->velocity);
    entity->progress ? out.key("progress").number(*entity->progress) : out.key("progress").tag(SendableTag::null);
    const sim::Entity* carrier = call.host.world.find(entity->carrier);
    carrier != nullptr ? out.key("carrier").handle(handle_to(*carrier)) : out.key("carrier").tag(SendableTag::null);
    entity->seat ? out.key("seat").number(*entity->seat) : out.key("seat").tag(SendableTag::null);
    entity->stance != sim::Stance::none ? out.key("stance").text(stance_name(*entity))
                                        : out.key("stance").tag(SendableTag::null);
    const std::optional<Quat> camera = call.host.api.camera_of(entity->id);
    camera ? out.key("camera").rotation(*camera) : out.key("camera").tag(SendableTag::null);
    return call.to_js(out.end());
}

JSValue place_entity(const NativeCall& call) {
    constexpr std::uint64_t steps_to_place = 500;
    const Vec3 position = call.vector(call[1]);
    const auto rotation = is_nullish(call[2]) ? std::nullopt : std::optional(call.rotation(call[2]));
    call.script.runtime().spend(steps_to_place);
    call.host.api.place(NativeCall::handle(call[0]).id, position, rotation);
    return JS_UNDEFINED;
}

JSValue destroy_entity(const NativeCall& call) {
    constexpr std::uint64_t steps_to_destroy = 50;
    const EntityHandle item = NativeCall::handle(call[0]);
    const sim::Entity* const entity = call.host.world.find(item.id);
    if (entity != nullptr && is_player(*entity->def))
        throw ArgumentError{"it takes an ItemHandle or a bot; to remove a player, use kick"};
    call.script.runtime().spend(steps_to_destroy);
    if (entity != nullptr) call.host.destroy(item.id);
    return JS_UNDEFINED;
}

JSValue print_line(const NativeCall& call) {
    constexpr std::uint64_t steps_to_print = 50;
    call.script.runtime().spend(steps_to_print);
    call.host.script_log.print(call.script.log_source(), *Utf8String(call.context, call[0]));
    return JS_UNDEFINED;
}

JSValue print_warning(const NativeCall& call) {
    call.script.warn_once(*Utf8String(call.context, call[0]));
    return JS_UNDEFINED;
}

// The `data` and the `settings` beside the script.
JSValue own_settings(const NativeCall& call) {
    const auto both = [&](const auto& def) {
        return call.to_js(Packer().array().json(def.data).json(def.settings).end());
    };
    return call.script.def() != nullptr ? both(*call.script.def()) : both(call.host.world.def());
}

JSValue own_template(const NativeCall& call) {
    return call.script.created ? call.to_js(call.script.def()->name) : JS_NULL;
}

// The tick at which the prelude's next timer is due, or infinity.
JSValue set_next_timer(const NativeCall& call) {
    call.script.next_timer = static_cast<Tick>(std::min(number_of(call.context, call[0]), 1e18));
    return JS_UNDEFINED;
}

}  // namespace

std::span<const NativeMember> helipad_members() {
    static const auto members = std::to_array<NativeMember>({
        {"tick", current_tick, property},
        {"tickRate", [](const NativeCall& c) { return c.to_js(c.host.world.def().tick_rate); }, property},
        {"time", current_time, property},
        {"gravity", [](const NativeCall& c) { return c.to_js(c.host.world.def().gravity); }, property},
        {"world", [](const NativeCall& c) { return c.to_js(EntityHandle{}); }, property},
        {"random", random_between},
        {"players", [](const NativeCall& c) { return c.players_to_js(c.host.api.players()); }},
        {"find", find_entity},
        {"inspect", inspect_entity},
        {"place", place_entity},
        {"destroy", destroy_entity},
        callback_member<Callback::join>(),
        callback_member<Callback::leave>(),
        callback_member<Callback::mob_hit>(),
        callback_member<Callback::tile>(),
        callback_member<Callback::button>(),
        callback_member<Callback::enter>(),
        callback_member<Callback::exit>(),
    });
    return members;
}

std::span<const NativeMember> math_members() {
    static constexpr auto members =
        std::to_array<NativeMember>({{"random", [](const NativeCall& c) { return c.to_js(c.script.random()); }}});
    return members;
}

std::span<const NativeMember> prelude_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"print", print_line},
        {"warnOnce", print_warning},
        {"settings", own_settings},
        {"templateName", own_template},
        {"onTimer", set_callback<Callback::timer>},
        {"nextTimer", set_next_timer},
        {"characterHeight", [](const NativeCall& c) { return c.to_js(c.host.world.def().character.height); }},
    });
    return members;
}

}  // namespace helipad::script
