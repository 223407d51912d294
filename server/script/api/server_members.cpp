#include <fmt/format.h>

#include "server/script/api/members.hpp"

// What scripts ask of the server around them: to call the backend, and to admit, remove and move players.
namespace helipad::script {
namespace {

constexpr std::size_t max_meta_bytes = 4096;

// cluster's later form has an ExternalEndpointId first. There is only one backend, so it chooses nothing.
JSValue call_external(const NativeCall& call) {
    const std::size_t first = is_object(call[0]) && !is_undefined(call[2]) ? 1 : 0;
    if (is_object(call[first])) throw ArgumentError{"the request is a string; use JSON.stringify for an object"};
    std::string request = call.text(call[first]);
    const JSValue meta_value = call[first + 1];
    PackedValue meta =
        call.script.pack(is_undefined(meta_value) ? JS_NULL : meta_value, max_meta_bytes, max_state_depth);
    if (meta.status == PackedValue::Status::unsendable) throw ArgumentError{"the meta is not Sendable"};
    if (request.size() > max_backend_bytes || meta.status == PackedValue::Status::too_large) {
        throw ClusterScriptError{
            fmt::format("a request is at most {} bytes, and its meta {}", max_backend_bytes, max_meta_bytes),
            ClusterScriptError::size};
    }
    if (call.host.restoring()) return JS_UNDEFINED;
    BackendCalls& calls = call.host.backend_calls;
    if (calls.pending().size() >= max_calls_under_way)
        throw ClusterScriptError{fmt::format("{} calls are under way already", max_calls_under_way),
                                 ClusterScriptError::rate};
    call.script.runtime().spend(steps_to_send);
    const std::uint64_t id = calls.add({call.script.id(), std::move(meta.bytes)}, call.host.world.tick());
    call.host.undo.add([&calls, id] { calls.take(id); });
    call.host.request(BackendCall{id, std::move(request)});
    return JS_UNDEFINED;
}

bool has_client(const NativeCall& call, sim::EntityId id) {
    const sim::Entity* const entity = call.host.world.find(id);
    if (entity != nullptr && entity->def->bot) throw ArgumentError{"it is for players, and a bot has no client"};
    return entity != nullptr;
}

JSValue kick_player(const NativeCall& call) {
    const sim::EntityId player = call.this_handle().id;
    const std::string reason = reason_text(is_nullish(call[0]) ? "removed by the game" : call.text(call[0]));
    call.take_token(call.script.handle_limit, "operations on handles");
    call.script.runtime().spend(steps_to_send);
    if (has_client(call, player)) call.host.request(PlayerKick{player, reason});
    return JS_UNDEFINED;
}

JSValue move_players(const NativeCall& call) {
    constexpr std::uint64_t steps_to_move = 50'000;
    constexpr std::size_t max_place_bytes = 128;
    const auto option = [&](const char* key) {
        const OwnedValue value = call.get_property(call[1], key);
        return is_nullish(*value) ? "" : call.text(*value);
    };
    call.check_keys(call[1], {"room", "world", "data"});
    PlayerMove move{call.players(call[0]), option("room"), option("world")};
    if ((move.room.empty() && move.world.empty()) || std::max(move.room.size(), move.world.size()) > max_place_bytes)
        throw ArgumentError{"it takes the players, and the name of a room or a world, as in { world: \"arena\" }"};
    if (std::string data = call.json(*call.get_property(call[1], "data")); !data.empty()) move.data = std::move(data);
    std::erase_if(move.players, [&](sim::EntityId id) { return !has_client(call, id); });
    call.take_token(call.script.handle_limit, "operations on handles");
    call.script.runtime().spend(steps_to_move);
    if (!move.players.empty()) call.host.request(std::move(move));
    return JS_UNDEFINED;
}

JSValue player_claims(const NativeCall& call) {
    const sim::EntityDef* def = call.host.def_of(call.this_handle().id);
    return def != nullptr ? call.to_js(Packer().json(def->settings)) : JS_NULL;
}

template <Callback Which>
JSValue set_world_callback(const NativeCall& call) {
    if (call.script.def() != nullptr) throw ClusterScriptError{"it works only in the world's script"};
    return set_callback<Which>(call);
}

}  // namespace

std::span<const NativeMember> backend_members() {
    static const auto members = std::to_array<NativeMember>({
        {"callExternal", call_external},
        callback_member<Callback::external_call_end>(),
    });
    return members;
}

std::span<const NativeMember> match_members() {
    static const auto members = std::to_array<NativeMember>({
        {"movePlayers", move_players},
        {name_of(Callback::join_request), set_world_callback<Callback::join_request>},
        {name_of(Callback::rename_request), set_world_callback<Callback::rename_request>},
        {name_of(Callback::admin_message), set_world_callback<Callback::admin_message>},
        callback_member<Callback::ride_request>(),
        callback_member<Callback::move_failed>(),
    });
    return members;
}

std::span<const NativeMember> player_match_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"kick", kick_player},
        {"claims", player_claims, property},
    });
    return members;
}

}  // namespace helipad::script
