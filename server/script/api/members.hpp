#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/wire/entity_state.hpp"
#include "server/script/script_host.hpp"

// The members that C++ implements. prelude/ has the rest.
namespace helipad::script {

// The arguments and context of one call from a script into C++. On the C++ side, vectors are in Helipad's axes.
class NativeCall {
public:
    NativeCall(ScriptInstance& caller, JSValue this_value, std::span<JSValue> arguments)
        : script(caller),
          host(caller.host()),
          context(caller.runtime().context()),
          this_(this_value),
          arguments_(arguments) {}

    // Undefined past the last.
    JSValue operator[](std::size_t index) const { return index < arguments_.size() ? arguments_[index] : JS_UNDEFINED; }

    // Each throws ArgumentError for the wrong type, and IgnoredCall for NaN or infinity. Huge numbers are clamped.
    [[nodiscard]] double number(JSValue value) const;
    // Like a number, but it may be infinite.
    [[nodiscard]] double extent(JSValue value) const;
    [[nodiscard]] Vec2 vector2(JSValue value) const;
    [[nodiscard]] Vec3 vector(JSValue value) const;
    [[nodiscard]] Vec3 spin(JSValue value) const;
    [[nodiscard]] Quat rotation(JSValue value) const;
    [[nodiscard]] std::string text(JSValue value) const;
    [[nodiscard]] bool boolean(JSValue value) const { return JS_ToBool(context, value) > 0; }
    [[nodiscard]] static EntityHandle handle(JSValue value);
    // Undefined if `object` is none.
    [[nodiscard]] OwnedValue get_property(JSValue object, const char* key) const;

    // Throws if the object has any other key.
    void check_keys(JSValue options, std::initializer_list<std::string_view> known) const;
    // Calls `visit` with each element of an array. `what` names the elements, for the error.
    void for_each_element(JSValue array, std::string_view what, const std::function<void(JSValue)>& visit) const;
    // An array of handles to players, without its nulls, in order of id.
    [[nodiscard]] std::vector<sim::EntityId> players(JSValue array) const;
    // A Sendable as JSON, within the limits of a message's argument. Empty for undefined.
    [[nodiscard]] std::string json(JSValue value) const;

    // The handle that the member was called on.
    [[nodiscard]] EntityHandle this_handle() const { return handle(this_); }
    // The script's own entity. Throws in the world's script.
    [[nodiscard]] const sim::Entity& entity() const;
    // Takes a token, or throws. The world's script has no rate limits.
    void take_token(protocol::TokenBucket& bucket, std::string_view what) const;

    [[nodiscard]] JSValue to_js(double value) const { return JS_NewFloat64(context, value); }
    [[nodiscard]] JSValue to_js(std::string_view value) const;
    [[nodiscard]] JSValue to_js(Vec3 value) const { return script.bridge().to_js(swap_handedness(value)); }
    [[nodiscard]] JSValue to_js(Quat value) const { return script.bridge().to_js(swap_handedness(value)); }
    [[nodiscard]] JSValue to_js(EntityHandle value) const { return script.bridge().to_js(value); }
    [[nodiscard]] JSValue to_js(const Packer& value) const { return script.bridge().unpack(value.bytes()); }
    [[nodiscard]] JSValue players_to_js(const std::vector<sim::EntityId>& ids) const;
    // Null for none.
    [[nodiscard]] JSValue player_to_js(sim::EntityId id) const;

    ScriptInstance& script;
    ScriptHost& host;
    JSContext* context;

private:
    template <std::size_t Count>
    std::array<double, Count> components(JSValue value, std::string_view type) const;

    JSValue this_;
    std::span<JSValue> arguments_;
};

struct NativeMember {
    enum class Kind : std::uint8_t { method, property };
    using Function = JSValue (*)(const NativeCall& call);

    const char* name;
    Function function;
    Kind kind = Kind::method;
    Function setter = nullptr;
};

inline constexpr NativeMember::Kind property = NativeMember::Kind::property;
inline constexpr std::uint64_t steps_to_send = 500;

inline std::string id_text(sim::EntityId id) {
    return std::to_string(static_cast<std::uint32_t>(id));
}

inline std::string_view stance_name(const sim::Entity& character) {
    return protocol::stance_names.at(static_cast<std::size_t>(character.stance));
}

enum class ForceMode : std::uint8_t { at_centre, at_point, torque };
// Gives a body the call's force or torque for `seconds`.
void apply_force(const NativeCall& call, sim::EntityId body, ForceMode how, double seconds);

template <Callback Which>
JSValue set_callback(const NativeCall& call) {
    call.script.set_callback(Which, call[0]);
    return JS_UNDEFINED;
}

template <Callback Which>
NativeMember callback_member() {
    return {name_of(Which), set_callback<Which>};
}

std::span<const NativeMember> item_members();
std::span<const NativeMember> query_members();
std::span<const NativeMember> item_handle_members();
std::span<const NativeMember> player_handle_members();
std::span<const NativeMember> helipad_members();
std::span<const NativeMember> math_members();
// Each of these adds to one of the objects above.
std::span<const NativeMember> shared_members();        // to both kinds of handle
std::span<const NativeMember> bot_members();           // to `helipad`
std::span<const NativeMember> bot_input_members();     // to a player's handle
std::span<const NativeMember> match_members();         // to `helipad`
std::span<const NativeMember> player_match_members();  // to a player's handle
std::span<const NativeMember> backend_members();       // to `$`
// These are seen only by the prelude.
std::span<const NativeMember> joint_members();
std::span<const NativeMember> part_members();
std::span<const NativeMember> controller_members();
std::span<const NativeMember> rewind_members();
std::span<const NativeMember> level_members();
std::span<const NativeMember> prelude_members();

using MemberTable = std::span<const NativeMember> (*)();
void define_members(JSContext* context, JSValue object, std::span<const MemberTable> tables);

}  // namespace helipad::script
