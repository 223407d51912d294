#include <algorithm>

#include <boost/uuid/name_generator_sha1.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/wire/limits.hpp"
#include "server/script/api/members.hpp"

// ItemHandle and PlayerHandle. Whatever is done to something that has gone has no effect.
namespace helipad::script {
namespace {

constexpr double max_speed_rate = 100;
constexpr double max_gravity = 1000;

JSValue handle_id(const NativeCall& call) {
    return call.to_js(id_text(call.this_handle().id));
}

JSValue handle_exists(const NativeCall& call) {
    const sim::EntityId id = call.this_handle().id;
    return js_boolean(id == sim::EntityId::none ? call.host.find(id) != nullptr : call.host.world.find(id) != nullptr);
}

// Takes the tokens for a message, or throws with every limit that it is over.
void check_message_limits(const NativeCall& call, std::string_view type, const PackedValue& argument) {
    const Tick tick = call.host.world.tick();
    const bool limited = call.script.def() != nullptr;
    ClusterScriptError refusal{.flags = 0};
    const auto refuse = [&](ClusterScriptError::Flag flag, const std::string& why) {
        refusal.message += (refusal.flags != 0 ? "; " : "") + why;
        refusal.flags |= flag;
    };
    if (type.size() > protocol::max_message_type_bytes) {
        refuse(ClusterScriptError::size, fmt::format("the type is over {} bytes", protocol::max_message_type_bytes));
    }
    if (argument.status == PackedValue::Status::too_large ||
        sendable_size(argument.bytes) > protocol::max_value_bytes) {
        refuse(ClusterScriptError::size, fmt::format("the argument is over {} bytes", protocol::max_value_bytes));
    }
    // As in cluster, an item that was placed in the world shares only the room's limit.
    const bool has_own_limit = limited && call.host.world.find(call.script.def()->name) != &call.entity();
    if (has_own_limit && !call.script.send_limit.has_token(tick))
        refuse(ClusterScriptError::rate, "this item sends too often");
    if (limited && !call.host.send_limit.has_token(tick))
        refuse(ClusterScriptError::rate, "the items together send too often");
    if (refusal.flags != 0) throw ClusterScriptError(std::move(refusal));
    if (!limited) return;
    if (has_own_limit) call.script.send_limit.take(tick);
    call.host.send_limit.take(tick);
}

JSValue send_message(const NativeCall& call) {
    // Packed, a value takes less than three times the size that cluster counts.
    constexpr std::size_t most_packed_bytes = 3 * protocol::max_value_bytes;
    const EntityHandle target = call.this_handle();
    std::string type = call.text(call[0]);
    const PackedValue argument =
        call.script.pack(is_undefined(call[1]) ? JS_NULL : call[1], most_packed_bytes, protocol::max_value_depth);
    if (argument.status == PackedValue::Status::unsendable) throw IgnoredCall{"the argument is not Sendable"};
    check_message_limits(call, type, argument);
    call.script.runtime().spend(steps_to_send);
    if (target.is_player) {
        call.host.notify(
            {Notice::Kind::message, target.id, call.script.id(), std::move(type), to_json(argument.bytes)});
    } else {
        call.host.post_message(target.id, type, argument.bytes, {call.script.id()});
    }
    return JS_UNDEFINED;
}

// The handle's entity, once the operation is paid for.
sim::EntityId target_of(const NativeCall& call) {
    const sim::EntityId id = call.this_handle().id;
    if (id != call.script.id()) call.take_token(call.script.handle_limit, "operations on handles");
    return id;
}

sim::EntityId target_player_of(const NativeCall& call) {
    constexpr std::uint64_t steps_to_move = 100;
    if (!call.this_handle().is_player) throw ArgumentError{"it is a member of PlayerHandle"};
    call.script.runtime().spend(steps_to_move);
    return target_of(call);
}

template <ForceMode How>
JSValue apply_force_to_handle(const NativeCall& call) {
    apply_force(call, target_of(call), How, 1);
    return JS_UNDEFINED;
}

template <auto Pose::* Part>
JSValue player_pose(const NativeCall& call) {
    const sim::Entity* player = call.host.world.find(call.this_handle().id);
    return player != nullptr ? call.to_js(player->pose.*Part) : JS_NULL;
}

JSValue set_player_position(const NativeCall& call) {
    const Vec3 feet = call.vector(call[0]);
    call.host.api.place(target_player_of(call), feet, std::nullopt);
    return JS_UNDEFINED;
}

JSValue set_player_rotation(const NativeCall& call) {
    const Quat rotation = call.rotation(call[0]);
    call.host.api.turn_to(target_player_of(call), rotation);
    return JS_UNDEFINED;
}

JSValue respawn_player(const NativeCall& call) {
    call.host.api.respawn(target_player_of(call));
    return JS_UNDEFINED;
}

JSValue add_player_velocity(const NativeCall& call) {
    const Vec3 velocity = call.vector(call[0]);
    call.host.api.add_character_velocity(target_player_of(call), velocity);
    return JS_UNDEFINED;
}

template <typename Change>
JSValue change_effects(const NativeCall& call, const Change& change) {
    if (sim::MovementEffects* effects = call.host.api.effects_of(target_player_of(call))) change(*effects);
    return JS_UNDEFINED;
}

// The effects travel to the predicting client as floats.
template <float sim::MovementEffects::* Rate>
JSValue set_speed_rate(const NativeCall& call) {
    const auto rate = static_cast<float>(std::clamp(call.number(call[0]), 0.0, max_speed_rate));
    return change_effects(call, [&](sim::MovementEffects& effects) { effects.*Rate = rate; });
}

JSValue set_player_gravity(const NativeCall& call) {
    const auto gravity = static_cast<float>(std::clamp(call.number(call[0]), -max_gravity, max_gravity));
    return change_effects(call, [&](sim::MovementEffects& effects) { effects.gravity = gravity; });
}

JSValue reset_player_effects(const NativeCall& call) {
    return change_effects(call, [](sim::MovementEffects& effects) { effects = {}; });
}

JSValue player_name(const NativeCall& call) {
    const sim::EntityDef* def = call.host.def_of(call.this_handle().id);
    return def != nullptr ? call.to_js(def->name) : JS_NULL;
}

JSValue player_display_name(const NativeCall& call) {
    const sim::EntityDef* def = call.host.def_of(call.this_handle().id);
    return def != nullptr ? call.to_js(def->shown_name()) : JS_NULL;
}

JSValue player_stance(const NativeCall& call) {
    const sim::Entity* player = call.host.world.find(call.this_handle().id);
    return player != nullptr ? call.to_js(stance_name(*player)) : JS_NULL;
}

JSValue player_height(const NativeCall& call) {
    const sim::Entity* player = call.host.world.find(call.this_handle().id);
    return player != nullptr ? call.to_js(height_of(*player)) : JS_NULL;
}

// As in cluster, it is 32 hexadecimal digits, and the same on every visit.
JSValue player_idfc(const NativeCall& call) {
    const sim::EntityDef* def = call.host.def_of(call.this_handle().id);
    if (def == nullptr) return JS_NULL;
    const boost::uuids::uuid id = boost::uuids::name_generator_sha1(boost::uuids::uuid{})(def->name);
    return call.to_js(fmt::format("{:02x}", fmt::join(id.begin(), id.end(), "")));
}

}  // namespace

std::span<const NativeMember> item_handle_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"id", handle_id, property},
        {"type", [](const NativeCall& call) { return call.to_js("item"); }, property},
        {"exists", handle_exists},
        {"send", send_message},
        {"addImpulsiveForce", apply_force_to_handle<ForceMode::at_centre>},
        {"addImpulsiveForceAt", apply_force_to_handle<ForceMode::at_point>},
        {"addImpulsiveTorque", apply_force_to_handle<ForceMode::torque>},
    });
    return members;
}

std::span<const NativeMember> player_handle_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"id", handle_id, property},
        {"type", [](const NativeCall& call) { return call.to_js("player"); }, property},
        {"exists", handle_exists},
        {"send", send_message},
        {"getPosition", player_pose<&Pose::position>},
        {"setPosition", set_player_position},
        {"getRotation", player_pose<&Pose::rotation>},
        {"setRotation", set_player_rotation},
        {"respawn", respawn_player},
        {"addVelocity", add_player_velocity},
        {"setMoveSpeedRate", set_speed_rate<&sim::MovementEffects::walk_rate>},
        {"setJumpSpeedRate", set_speed_rate<&sim::MovementEffects::jump_rate>},
        {"setGravity", set_player_gravity},
        {"resetPlayerEffects", reset_player_effects},
        {"userId", player_name, property},
        {"userDisplayName", player_display_name, property},
        {"idfc", player_idfc, property},
        {"stance", player_stance, property},
        {"height", player_height, property},
    });
    return members;
}

}  // namespace helipad::script
