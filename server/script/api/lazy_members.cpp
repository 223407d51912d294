#include "server/script/api/lazy_members.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "server/script/api/members.hpp"
#include "server/script/api/prelude.hpp"
#include "server/script/runtime/saved_property.hpp"

namespace helipad::script {

using Names = std::vector<const char*>;

struct LazyMembers::Unit {
    std::string_view name;                      // and that of its file in prelude/, if it has one
    std::array<Names, 4> members;               // for each Owner
    std::vector<MemberTable> natives;           // for that file
    int (*add_built_in)(JSContext*) = nullptr;  // QuickJS defines the globals
};

struct LazyMembers::Member {
    std::size_t unit;
    Owner owner;
    const char* name;
};

namespace {

const std::vector<LazyMembers::Unit>& units() {
    // clang-format off
    static const std::vector<LazyMembers::Unit> all{
        {"collections", {Names{"Map", "Set", "WeakMap", "WeakSet"}}, {}, JS_AddIntrinsicMapSet},
        {"weak references", {Names{"WeakRef", "FinalizationRegistry"}}, {}, JS_AddIntrinsicWeakRef},
        {"typed arrays",
         {Names{"ArrayBuffer", "SharedArrayBuffer", "DataView", "Atomics", "Int8Array", "Uint8Array",
                "Uint8ClampedArray", "Int16Array", "Uint16Array", "Int32Array", "Uint32Array", "BigInt64Array",
                "BigUint64Array", "Float16Array", "Float32Array", "Float64Array"}},
         {}, JS_AddIntrinsicTypedArrays},
        {"date", {Names{"Date"}}, {}, JS_AddIntrinsicDate},
        {"helipad", {Names{"helipad"}}},
        {"maths", {Names{"Vector2", "Vector3", "Quaternion"}}},
        {"log", {Names{"console"}, Names{"log"}}, {prelude_members}},
        {"types",
         {Names{"ClusterScriptError", "ItemTemplateId", "WorldItemTemplateId", "ExternalEndpointId"},
          Names{"itemTemplateId"}},
         {prelude_members}},
        {"handles", {Names{"ItemHandle", "PlayerHandle"}, Names{"shareOnlyWith"}, Names{"asSeenBy"}},
         {controller_members, rewind_members}},
        {"level", {Names{}, Names{}, Names{"path", "tiles", "spawner", "joint", "createJoint", "settings"}},
         {level_members, joint_members, prelude_members}},
        {"timers", {Names{}, Names{}, Names{"after", "every"}}, {prelude_members}},
        {"presentation",
         {Names{"Muscles", "HumanoidPose", "HumanoidBone", "TextAlignment", "TextAnchor", "TextInputStatus",
                "PurchaseRequestStatus", "EventRole", "PostProcessEffects", "Color", "Vector4", "Rect"},
          Names{"subNode", "audio", "audioLink", "material", "humanoidAnimation", "getUnityComponent", "requestOwner",
                "onTextInput", "getStateCompat", "setStateCompat", "sendSignalCompat", "getLatestComments",
                "subscribePurchase", "unsubscribePurchase", "getOwnProducts", "onGiftSent", "onCommentReceived",
                "onRequestPurchaseStatus", "onPurchaseUpdated", "onGetOwnProducts", "onRequestGrantProductResult",
                "isEvent"},
          Names{},
          Names{"getHumanoidBonePosition", "getHumanoidBoneRotation", "setHumanoidPose", "setPostProcessEffects",
                "requestTextInput", "requestPurchase", "requestGrantProduct", "getAvatarProductId",
                "getAccessoryProductIds", "getEventRole"}},
         {part_members, prelude_members}}};
    // clang-format on
    return all;
}

// An accessor's `magic` number is its index here.
const std::vector<LazyMembers::Member>& lazy_members() {
    static const auto all = [] {
        std::vector<LazyMembers::Member> members;
        for (std::size_t unit = 0; unit < units().size(); ++unit) {
            for (std::uint8_t owner = 0; const Names& names : units()[unit].members) {
                for (const char* name : names) members.push_back({unit, LazyMembers::Owner{owner}, name});
                ++owner;
            }
        }
        return members;
    }();
    return all;
}

// Compiled once, and without lines, so that stacks show only the author's code. Null if there is no such file.
const Bytecode* compiled_prelude(std::string_view name) {
    static const auto compiled = [] {
        std::map<std::string_view, Bytecode> files;
        Runtime runtime;
        JS_SetStripInfo(JS_GetRuntime(runtime.context()), JS_STRIP_DEBUG);
        const auto error = runtime.run([&] {
            for (const auto& [file, text] : prelude_sources()) files[file] = runtime.compile(text, "prelude");
        });
        if (error) throw std::logic_error(error->location + ": " + error->message);
        return files;
    }();
    const auto found = compiled.find(name);
    return found != compiled.end() ? &found->second : nullptr;
}

// As with the built-in globals, a script may declare its own of the same name.
constexpr int global_flags = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE;

int flags_of(const LazyMembers::Member& member) {
    if (member.name == std::string_view("itemTemplateId")) return JS_PROP_CONFIGURABLE;
    return member.owner == LazyMembers::Owner::global ? global_flags : JS_PROP_C_W_E;
}

// Takes the value's reference, and returns the value. A frozen object stays as it is.
JSValue define(JSContext* context, JSValue object, const char* name, JSValue value, int flags = JS_PROP_C_W_E) {
    checked(JS_DefinePropertyValueStr(context, object, name, checked(value), flags));
    return value;
}

template <typename Work>
JSValue catch_pending(const Work& work) {
    try {
        return work();
    } catch (const PendingException&) {
        return JS_EXCEPTION;
    }
}

// The prelude's `native.expose` and `native.require`.
JSValue expose_members(JSContext* context, JSValue native, int /*count*/, JSValue* arguments) {
    const int result = JS_DefinePropertyValueStr(context, native, "exposed", JS_DupValue(context, arguments[0]), 0);
    return result < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

JSValue require_member(JSContext* context, JSValue /*native*/, int /*count*/, JSValue* arguments) {
    return catch_pending(
        [&] { return ScriptInstance::of(context).members().require(*Utf8String(context, arguments[0])).release(); });
}

// As much of Math as the vector classes use. It is made here so that other scripts need not keep the originals.
JSValue make_math(JSContext* context) {
    using Unary = std::pair<const char*, double (*)(double)>;
    OwnedValue math(context, JS_NewObjectProto(context, JS_NULL));
    const auto add = [&](const char* name, int length, JSCFunctionEnum kind, JSCFunctionType function) {
        define(context, *math, name, JS_NewCFunction2(context, function.generic, name, length, kind, 0));
    };
    for (const auto& [name, function] : {Unary{"abs", ::fabs}, Unary{"acos", ::acos}, Unary{"asin", ::asin},
                                         Unary{"cos", ::cos}, Unary{"sin", ::sin}, Unary{"sqrt", ::sqrt}})
        add(name, 1, JS_CFUNC_f_f, {.f_f = function});
    add("atan2", 2, JS_CFUNC_f_f_f, {.f_f_f = ::atan2});
    define(context, *math, "PI", JS_NewFloat64(context, std::numbers::pi));
    return math.release();
}

// These can work through a long value without a branch, a call or an allocation to show for it.
void meter_arrays(Runtime& runtime, JSValue prototype) {
    runtime.meter(prototype, {"indexOf", "lastIndexOf", "includes", "fill", "reverse", "copyWithin", "sort", "join"});
}

void meter_arrays_and_strings(Runtime& runtime, const OwnedValue& globals) {
    const OwnedValue array = globals["Array"]["prototype"];
    meter_arrays(runtime, *array);
    runtime.meter(*array, {"shift", "unshift", "splice", "slice", "concat", "flat", "flatMap", "forEach", "map",
                           "filter", "some", "every", "reduce", "reduceRight"});
    runtime.meter(*globals["String"]["prototype"],
                  {"indexOf", "lastIndexOf", "includes", "split", "replace", "replaceAll"});
}

void meter_typed_arrays(Runtime& runtime) {
    JSContext* const context = runtime.context();
    std::array<JSValue, 3> arguments{JS_NewInt32(context, 0), JS_UNDEFINED, JS_UNDEFINED};
    const OwnedValue array(context, JS_NewTypedArray(context, 1, arguments.data(), JS_TYPED_ARRAY_INT8));
    const OwnedValue prototype(context, JS_GetPrototype(context, *array));
    meter_arrays(runtime, *OwnedValue(context, JS_GetPrototype(context, *prototype)));
}

}  // namespace

void LazyMembers::install() {
    JSContext* const context = script_.runtime().context();
    const OwnedValue globals(context, JS_GetGlobalObject(context));
    meter_arrays_and_strings(script_.runtime(), globals);
    const OwnedValue math = globals["Math"];
    checked(JS_DeleteProperty(context, *math, atom_of(context, "random"), 0));
    define_members(context, *math, std::array{math_members});
    checked(JS_DefineProperty(context, *math, atom_of(context, "random"), JS_UNDEFINED, JS_UNDEFINED, JS_UNDEFINED,
                              JS_PROP_HAS_ENUMERABLE));
    originals_ = checked(JS_NewObjectProto(context, JS_NULL));
    for (const char* name : {"Object", "Error", "JSON"}) define(context, originals_, name, globals[name].release());

    const JSValue self = checked(JS_NewObject(context));
    define_members(context, self, std::array{item_members, query_members, backend_members});
    define(context, self, "state", make_store_object(context, script_.state), JS_PROP_ENUMERABLE);
    define(context, self, "groupState", make_store_object(context, *script_.group), JS_PROP_ENUMERABLE);
    define(context, self, "shared", make_shared_object(context, script_.id()), JS_PROP_ENUMERABLE);
    for (const char* name : {"$", "ClusterScript"})
        define(context, *globals, name, JS_DupValue(context, self), global_flags);
    add_accessors(Owner::global, *globals);
    add_accessors(Owner::self, self);
    script_.bridge().require = [this](std::string_view name) { return require(name); };
}

void LazyMembers::add_accessors(Owner owner, JSValue object) {
    JSContext* const context = script_.runtime().context();
    owners_.at(static_cast<std::size_t>(owner)) = JS_DupValue(context, object);
    for (int magic = -1; const Member& member : lazy_members()) {
        ++magic;
        if (member.owner != owner) continue;
        const JSAtom key = atom_of(context, member.name);
        const JSValue both = checked(JS_NewCFunctionMagic(context, access, "", 0, JS_CFUNC_generic_magic, magic));
        const int flags = flags_of(member);
        const JSValue setter = (flags & JS_PROP_WRITABLE) != 0 ? JS_DupValue(context, both) : JS_UNDEFINED;
        checked(JS_DefinePropertyGetSet(context, object, key, both, setter, flags & ~JS_PROP_WRITABLE));
    }
}

// The getter and the setter in one. Each leaves a plain property.
JSValue LazyMembers::access(JSContext* context, JSValue this_value, int count, JSValue* arguments, int magic) {
    return catch_pending([&] {
        LazyMembers& self = ScriptInstance::of(context).members();
        const Member& member = lazy_members()[static_cast<std::size_t>(magic)];
        OwnedValue value = count > 0 ? OwnedValue(context, JS_DupValue(context, arguments[0])) : self.value_of(member);
        const JSValue object = count > 0 ? this_value : self.owners_.at(static_cast<std::size_t>(member.owner));
        define(context, object, member.name, JS_DupValue(context, *value), flags_of(member));
        return value.release();
    });
}

OwnedValue LazyMembers::require(std::string_view name) {
    JSContext* const context = script_.runtime().context();
    if (name == "$") return {context, JS_DupValue(context, owners_[static_cast<std::size_t>(Owner::self)])};
    const auto found = std::ranges::find(lazy_members(), name, &Member::name);
    return found != lazy_members().end() ? value_of(*found) : OwnedValue(context, JS_UNDEFINED);
}

OwnedValue LazyMembers::value_of(const Member& member) {
    JSContext* const context = script_.runtime().context();
    JSValue& exports = exports_.at(member.unit);
    if (!is_object(exports)) {
        ++depth_;
        const JSValue loaded = catch_pending([&] { return load(units()[member.unit]).release(); });
        --depth_;
        exports = checked(loaded);
    }
    OwnedValue value(context, JS_GetPropertyStr(context, exports, member.name));
    define(context, exports, member.name, JS_DupValue(context, *value));  // so that a getter runs once
    return value;
}

// Returns an object with the unit's members.
OwnedValue LazyMembers::load(const Unit& unit) {
    if (unit.name == "helipad") return make_helipad();
    OwnedValue built_in = add_built_in(unit);
    if (unit.name == "typed arrays") meter_typed_arrays(script_.runtime());
    JSContext* const context = script_.runtime().context();
    if (unit.name == "maths") define(context, originals_, "Math", make_math(context));
    if (unit.name == "date")
        define(context, originals_, "Date", OwnedValue(context, JS_NewDate(context, 0))["constructor"].release());
    return compiled_prelude(unit.name) != nullptr ? run_prelude(unit) : std::move(built_in);
}

// QuickJS overwrites the globals, some of which may be the script's own by now, so each is put back.
OwnedValue LazyMembers::add_built_in(const Unit& unit) {
    JSContext* const context = script_.runtime().context();
    OwnedValue made(context, JS_NewObjectProto(context, JS_NULL));
    if (unit.add_built_in == nullptr) return made;
    const JSValue globals = owners_[static_cast<std::size_t>(Owner::global)];
    const Names& names = unit.members[static_cast<std::size_t>(Owner::global)];
    std::vector<SavedProperty> saved;
    saved.reserve(names.size());
    for (const char* name : names) saved.emplace_back(context, globals, atom_of(context, name));
    // QuickJS aborts if it finds an Atomics already, and a frozen object would lose what it adds.
    const bool has_atomics = std::ranges::count(names, std::string_view("Atomics")) > 0;
    if (checked(JS_IsExtensible(context, globals)) == 0 ||
        (has_atomics && checked(JS_DeleteProperty(context, globals, atom_of(context, "Atomics"), 0)) == 0))
        checked(JS_ThrowTypeError(context, "read %s before you freeze or redeclare the globals", names.front()));
    checked(unit.add_built_in(context));
    for (const char* name : names) {
        const SavedProperty added(context, globals, atom_of(context, name));
        define(context, *made, name, JS_DupValue(context, added.value()));
    }
    for (const SavedProperty& old : saved) old.restore();
    return made;
}

OwnedValue LazyMembers::run_prelude(const Unit& unit) {
    Runtime& runtime = script_.runtime();
    JSContext* const context = runtime.context();
    const OwnedValue native(context, JS_NewObjectProto(context, JS_NULL));
    define_members(context, *native, unit.natives);
    define(context, *native, "expose", JS_NewCFunction(context, expose_members, "", 1));
    define(context, *native, "require", JS_NewCFunction(context, require_member, "", 1));
    define(context, *native, "originals", JS_DupValue(context, originals_));
    if (unit.name == "handles") {
        const JSValue item = define(context, *native, "itemHandle", JS_NewObject(context));
        const JSValue player = define(context, *native, "playerHandle", JS_NewObject(context));
        define_members(context, item, std::array{item_handle_members, shared_members});
        define_members(context, player,
                       std::array{player_handle_members, shared_members, bot_input_members, player_match_members});
        add_accessors(Owner::player_handle, player);
    }
    std::array arguments{*native};
    runtime.call(*runtime.evaluate(*compiled_prelude(unit.name)), arguments);
    OwnedValue exposed = native["exposed"];
    if (unit.name == "maths") script_.bridge().use_vector_classes(exposed);
    return exposed;
}

OwnedValue LazyMembers::make_helipad() {
    JSContext* const context = script_.runtime().context();
    OwnedValue made(context, JS_NewObjectProto(context, JS_NULL));
    const JSValue object = define(context, *made, "helipad", JS_NewObject(context));
    define_members(context, object, std::array{helipad_members, bot_members, match_members});
    define(context, object, "publicState", make_store_object(context, script_.host().public_store), JS_PROP_ENUMERABLE);
    add_accessors(Owner::helipad, object);
    return made;
}

}  // namespace helipad::script
