#include <fmt/format.h>

#include "server/script/api/members.hpp"

// `handle.shared`, and who gets each of its keys.
namespace helipad::script {
namespace {

JSValue refuse_new_shared(const NativeCall& /*call*/) {
    throw ArgumentError{"it cannot be replaced; set its keys, as in handle.shared.NAME = 1"};
}

JSValue share_only_with(const NativeCall& call) {
    const std::string key = call.text(call[0]);
    const auto players = is_nullish(call[1]) ? std::nullopt : std::optional(call.players(call[1]));
    SharedStates::Entry* const entry = call.host.edit_shared(call.this_handle().id);
    if (entry == nullptr) return JS_UNDEFINED;
    KeyAudiences audiences = entry->audiences ? *entry->audiences : KeyAudiences{};
    const auto before = audiences.extract(key);
    // What was saved stands. A key that an edit has made secret must become so now.
    if (call.host.restoring() && (!players || before)) return JS_UNDEFINED;
    if (before ? players == before.mapped() : !players) return JS_UNDEFINED;
    if (players) audiences.emplace(key, *players);
    std::size_t key_bytes = 0;
    std::size_t listed = 0;
    for (const auto& [name, audience] : audiences) {
        key_bytes += name.size();
        listed += audience.size();
    }
    call.script.runtime().spend(steps_to_send + key_bytes + listed);  // the undo log keeps a copy
    if (audiences.size() > max_restricted_keys || key_bytes > max_shared_bytes)
        throw ClusterScriptError{
            fmt::format("an entity may restrict {} keys that fit in its shared state", max_restricted_keys),
            ClusterScriptError::size};
    call.host.undo.add([entry, old = entry->audiences] { entry->audiences = old; });
    entry->audiences = audiences.empty() ? nullptr : std::make_shared<const KeyAudiences>(std::move(audiences));
    return JS_UNDEFINED;
}

}  // namespace

std::span<const NativeMember> shared_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"shared", [](const NativeCall& c) { return make_shared_object(c.context, c.this_handle().id); }, property,
         refuse_new_shared},
        {"shareOnlyWith", share_only_with},
    });
    return members;
}

}  // namespace helipad::script
