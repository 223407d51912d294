#include "server/script/api/members.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>

#include "server/script/api/prelude.hpp"

namespace helipad::script {
namespace {

// Far past any use, and so far short of overflowing that sums and products of a few stay finite.
constexpr double max_number = 1e12;

double clamp_finite(double number) {
    if (!std::isfinite(number)) throw IgnoredCall{"it was given NaN or infinity"};
    return std::clamp(number, -max_number, max_number);
}

enum class MemberTable : std::uint8_t {
    item,
    query,
    item_handle,
    player_handle,
    helipad_api,
    level,
    prelude,
    controller,
    rewind
};

// A function's `magic` number encodes its table, its index there, and whether it is the setter.
constexpr int table_stride = 256;
constexpr int setter_offset = 128;

std::span<const NativeMember> table(MemberTable which) {
    static const std::array tables{item_members(),          query_members(),      item_handle_members(),
                                   player_handle_members(), helipad_members(),    level_members(),
                                   prelude_members(),       controller_members(), rewind_members()};
    return tables.at(static_cast<std::size_t>(which));
}

JSValue call_member(JSContext* context, JSValue this_value, int count, JSValue* arguments, int magic) {
    const NativeMember& member =
        table(static_cast<MemberTable>(magic / table_stride))[static_cast<std::size_t>(magic % setter_offset)];
    const NativeMember::Function function = magic % table_stride < setter_offset ? member.function : member.setter;
    ScriptInstance& script = ScriptInstance::of(context);
    const std::string_view name = member.name;
    if (!script.has_used_game_state) script.has_used_game_state = !name.starts_with("on") && name != "log";
    JSValue result = JS_UNDEFINED;
    const bool finished = script.guard(member.name, [&] {
        result = function(NativeCall(script, this_value, {arguments, static_cast<std::size_t>(count)}));
    });
    return finished ? result : JS_EXCEPTION;
}

void define_members(JSContext* context, JSValue object, MemberTable which) {
    int magic = static_cast<int>(which) * table_stride;
    for (const NativeMember& member : table(which)) {
        const auto function_at = [&](int where) {
            return checked(JS_NewCFunctionMagic(context, call_member, member.name, 0, JS_CFUNC_generic_magic, where));
        };
        if (member.kind == NativeMember::Kind::method) {
            checked(JS_DefinePropertyValueStr(context, object, member.name, function_at(magic), JS_PROP_C_W_E));
        } else {
            const JSAtom key = JS_NewAtom(context, member.name);
            const JSValue setter = member.setter != nullptr ? function_at(magic + setter_offset) : JS_UNDEFINED;
            checked(JS_DefinePropertyGetSet(context, object, key, function_at(magic), setter, JS_PROP_CONFIGURABLE));
        }
        ++magic;
    }
}

// Compiled once, and without lines, so that stacks show only the author's code.
const std::vector<Bytecode>& compiled_prelude() {
    static const std::vector<Bytecode> compiled = [] {
        std::vector<Bytecode> parts;
        Runtime runtime;
        JS_SetStripInfo(JS_GetRuntime(runtime.context()), JS_STRIP_DEBUG);
        const auto error = runtime.run([&] {
            for (const char* source : prelude_sources()) parts.push_back(runtime.compile(source, "prelude"));
        });
        if (error) throw std::logic_error(error->location + ": " + error->message);
        return parts;
    }();
    return compiled;
}

}  // namespace

double NativeCall::number(JSValue value) const {
    return clamp_finite(number_of(context, value));
}

double NativeCall::extent(JSValue value) const {
    return clamp_finite(std::clamp(number_of(context, value), 0.0, max_number));
}

template <std::size_t Count>
std::array<double, Count> NativeCall::components(JSValue value, std::string_view type) const {
    if (!is_object(value)) throw ArgumentError{fmt::format("it takes a {}", type)};
    std::array<double, Count> numbers{};
    script.bridge().read_vector(value, numbers);
    std::ranges::transform(numbers, numbers.begin(), clamp_finite);
    return numbers;
}

Vec2 NativeCall::vector2(JSValue value) const {
    const auto [x, y] = components<2>(value, "Vector2");
    return {x, y};
}

Vec3 NativeCall::vector(JSValue value) const {
    const auto [x, y, z] = components<3>(value, "Vector3");
    return swap_handedness(Vec3{x, y, z});
}

Vec3 NativeCall::spin(JSValue value) const {
    return swap_spin_handedness(swap_handedness(vector(value)));
}

Quat NativeCall::rotation(JSValue value) const {
    const auto [x, y, z, w] = components<4>(value, "Quaternion");
    if (x == 0 && y == 0 && z == 0 && w == 0) throw IgnoredCall{"it was given a Quaternion of zero length"};
    return normalized(swap_handedness(Quat{x, y, z, w}));
}

std::string NativeCall::text(JSValue value) const {
    if (!is_string(value) && !is_number(value)) throw ArgumentError{"it takes a string"};
    return to_well_formed(*Utf8String(context, value));
}

EntityHandle NativeCall::handle(JSValue value) {
    const std::optional<EntityHandle> found = ValueBridge::as_handle(value);
    if (!found) throw ArgumentError{"it takes an ItemHandle or a PlayerHandle"};
    return *found;
}

OwnedValue NativeCall::get_property(JSValue object, const char* key) const {
    return {context, is_object(object) ? JS_GetPropertyStr(context, object, key) : JS_UNDEFINED};
}

const sim::Entity& NativeCall::entity() const {
    const sim::Entity* found = host.world.find(script.id());
    if (found == nullptr) throw ClusterScriptError{"the world's script has no entity"};
    return *found;
}

void NativeCall::take_token(protocol::TokenBucket& bucket, std::string_view what) const {
    if (script.def() == nullptr || bucket.take(host.world.tick())) return;
    throw ClusterScriptError{
        fmt::format("too many {}; try again in {:.2f} s", what, bucket.seconds_to_token(host.world.tick())),
        ClusterScriptError::rate};
}

JSValue NativeCall::to_js(std::string_view value) const {
    return JS_NewStringLen(context, value.data(), value.size());
}

JSValue NativeCall::player_to_js(sim::EntityId id) const {
    return id != sim::EntityId::none ? to_js(EntityHandle{id, true}) : JS_NULL;
}

void install_members(ScriptInstance& script) {
    JSContext* const context = script.runtime().context();
    const OwnedValue native(context, JS_NewObject(context));
    const auto put = [&](JSValue object, const char* key, JSValue value) {
        checked(JS_DefinePropertyValueStr(context, object, key, checked(value), JS_PROP_ENUMERABLE));
        return value;
    };
    const JSValue self = put(*native, "$", JS_NewObject(context));
    define_members(context, self, MemberTable::item);
    define_members(context, self, MemberTable::query);
    put(self, "state", make_store_object(context, script.state));
    put(self, "groupState", make_store_object(context, *script.group));

    const JSValue helipad_object = put(*native, "helipad", JS_NewObject(context));
    define_members(context, helipad_object, MemberTable::helipad_api);
    put(helipad_object, "publicState", make_store_object(context, script.host().public_store));

    const auto prototype = [&](bool player) { return JS_DupValue(context, script.bridge().handle_prototype(player)); };
    define_members(context, put(*native, "itemHandle", prototype(false)), MemberTable::item_handle);
    define_members(context, put(*native, "playerHandle", prototype(true)), MemberTable::player_handle);
    define_members(context, *native, MemberTable::level);
    define_members(context, *native, MemberTable::prelude);
    define_members(context, *native, MemberTable::controller);
    define_members(context, *native, MemberTable::rewind);

    std::array arguments{*native};
    for (const Bytecode& part : compiled_prelude()) script.runtime().call(*script.runtime().evaluate(part), arguments);
    script.bridge().cache_globals();
}

}  // namespace helipad::script
