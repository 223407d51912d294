#include "server/script/runtime/value_bridge.hpp"

#include <algorithm>

#include "server/script/runtime/own_keys.hpp"
#include "server/script/state_store.hpp"

namespace helipad::script {
namespace {

constexpr std::uint64_t steps_per_value = 2;
constexpr std::size_t bytes_per_copy_step = 64;

JSClassID handle_class() {
    static const JSClassID id = new_class_id();
    return id;
}

// JS_NewFloat64 makes an integer of a whole number, and QuickJS is slow at arithmetic on one of each.
JSValue as_float(JSContext* context, double number) {
    return __JS_NewFloat64(context, number);
}

}  // namespace

// Each of its functions returns false once the value has been rejected.
class ValueBridge::ValuePacker {
public:
    ValuePacker(ValueBridge& bridge, std::size_t max_bytes)
        : bridge_(bridge), context_(bridge.context_), max_bytes_(max_bytes) {}

    PackedValue run(JSValue value, int depth) {
        if (add(value, depth)) result_.bytes = out_.take();
        return std::move(result_);
    }

private:
    bool reject(PackedValue::Status status) {
        result_.status = status;
        return false;
    }

    bool add(JSValue value, int depth) {
        bridge_.runtime_.spend(steps_per_value);
        if (is_number(value)) {
            out_.number(number_of(context_, value));
        } else if (is_string(value)) {
            const Utf8String text(context_, value);
            bridge_.runtime_.spend((*text).size() / bytes_per_copy_step);
            out_.text(*text);
        } else if (JS_IsBool(value) != 0) {
            out_.boolean(JS_ToBool(context_, value) != 0);
        } else if (JS_IsNull(value) != 0) {
            out_.tag(SendableTag::null);
        } else if (!is_object(value)) {
            return reject(PackedValue::Status::unsendable);
        } else if (!add_object(value, depth)) {
            return false;
        }
        return out_.bytes().size() <= max_bytes_ || reject(PackedValue::Status::too_large);
    }

    bool add_object(JSValue object, int depth) {
        if (const std::optional<EntityHandle> handle = as_handle(object)) {
            out_.handle(*handle);
            return true;
        }
        const bool plain = JS_GetClassID(object) == bridge_.plain_class_;
        if (plain && add_vector(object)) return true;
        if (depth == 0) return reject(PackedValue::Status::unsendable);
        if (checked(JS_IsArray(context_, object)) != 0) return add_array(object, depth - 1);
        return plain || is_store(object) ? add_keyed(object, depth - 1) : reject(PackedValue::Status::unsendable);
    }

    // False if it is none.
    bool add_vector(JSValue object) {
        const OwnedValue prototype(context_, JS_GetPrototype(context_, object));
        if (!is_object(*prototype)) return false;
        const auto& prototypes = bridge_.vector_prototypes_;
        const auto* const found = std::ranges::find_if(
            prototypes, [&](JSValue candidate) { return JS_VALUE_GET_PTR(candidate) == JS_VALUE_GET_PTR(*prototype); });
        if (found == prototypes.end()) return false;
        const auto index = static_cast<std::size_t>(found - prototypes.begin());
        std::array<double, 4> storage{};
        const std::span components = std::span(storage).first(index + 2);
        bridge_.read_vector(object, components);
        out_.tag(static_cast<SendableTag>(static_cast<std::size_t>(SendableTag::vector2) + index));
        for (const double component : components) out_.raw(component);
        return true;
    }

    bool add_array(JSValue array, int depth) {
        const double length = number_of(context_, *OwnedValue(context_, JS_GetPropertyStr(context_, array, "length")));
        out_.array();
        for (std::uint32_t index = 0; index < length; ++index) {
            const OwnedValue element(context_, JS_GetPropertyUint32(context_, array, index));
            result_.had_undefined = result_.had_undefined || is_undefined(*element);
            if (!add(is_undefined(*element) ? JS_NULL : *element, depth)) return false;
        }
        out_.end();
        return true;
    }

    bool add_keyed(JSValue object, int depth) {
        out_.object();
        for (const JSPropertyEnum& key : OwnKeys(context_, object)) {
            const OwnedValue member(context_, JS_GetProperty(context_, object, key.atom));
            if (is_undefined(*member)) {
                result_.had_undefined = true;
            } else if (!add(*OwnedValue(context_, JS_AtomToString(context_, key.atom)), depth) ||
                       !add(*member, depth)) {
                return false;
            }
        }
        out_.end();
        return true;
    }

    ValueBridge& bridge_;
    JSContext* context_;
    std::size_t max_bytes_;
    Packer out_;
    PackedValue result_;
};

ValueBridge::ValueBridge(Runtime& runtime) : runtime_(runtime), context_(runtime.context()) {
    std::ranges::transform(std::array{"x", "y", "z", "w"}, component_keys_.begin(),
                           [&](const char* name) { return JS_NewAtom(context_, name); });
    const JSClassDef handles{.class_name = "Handle", .finalizer = [](JSRuntime*, JSValue object) {
                                 const auto* live = static_cast<LiveHandle*>(JS_GetOpaque(object, handle_class()));
                                 live->bridge->handles_.erase(sim::EntityId{live->handle.id});
                             }};
    JS_NewClass(JS_GetRuntime(context_), handle_class(), &handles);
    plain_class_ = JS_GetClassID(*OwnedValue(context_, JS_NewObject(context_)));
}

void ValueBridge::use_vector_classes(const OwnedValue& classes) {
    std::ranges::transform(std::array{"Vector2", "Vector3", "Quaternion"}, vector_prototypes_.begin(),
                           [&](const char* name) { return classes[name]["prototype"].release(); });

    // QuickJS frees a layout with its last object, and would make each anew for every vector. These keep them alive.
    for (std::size_t kind = 0; kind < vector_prototypes_.size(); ++kind) {
        for (std::size_t count = 0; count <= kind + 2; ++count) {
            const JSValue placeholder = checked(JS_NewObjectProto(context_, vector_prototypes_.at(kind)));
            for (const JSAtom key : std::span(component_keys_).first(count)) {
                checked(JS_DefinePropertyValue(context_, placeholder, key, JS_NULL, JS_PROP_C_W_E));
            }
        }
    }
}

JSValue ValueBridge::make_vector(std::span<const double> components) {
    if (!is_object(vector_prototypes_.back())) require("Vector3");
    OwnedValue vector(context_, JS_NewObjectProto(context_, vector_prototypes_.at(components.size() - 2)));
    for (std::size_t index = 0; index < components.size(); ++index) {
        checked(JS_DefinePropertyValue(context_, *vector, component_keys_.at(index),
                                       as_float(context_, components[index]), JS_PROP_C_W_E));
    }
    return vector.release();
}

void ValueBridge::read_vector(JSValue vector, std::span<double> components) const {
    for (std::size_t index = 0; index < components.size(); ++index) {
        const OwnedValue component(context_, JS_GetProperty(context_, vector, component_keys_.at(index)));
        components[index] = number_of(context_, *component);
    }
}

JSValue ValueBridge::to_js(EntityHandle handle) {
    if (const auto found = handles_.find(handle.id); found != handles_.end()) {
        return JS_DupValue(context_, found->second.object);
    }
    JSValue& prototype = handle_prototypes_.at(handle.is_player ? 1 : 0);
    if (!is_object(prototype))
        prototype = require(handle.is_player ? "PlayerHandle" : "ItemHandle")["prototype"].release();
    const JSValue object = checked(JS_NewObjectProtoClass(context_, prototype, handle_class()));
    JS_SetOpaque(object, &(handles_[handle.id] = {handle, object, this}));
    return object;
}

std::optional<EntityHandle> ValueBridge::as_handle(JSValue value) {
    const auto* live = static_cast<const LiveHandle*>(JS_GetOpaque(value, handle_class()));
    return live != nullptr ? std::optional(live->handle) : std::nullopt;
}

JSValue ValueBridge::to_js(const ClusterScriptError& refusal) {
    const OwnedValue message(context_, JS_NewStringLen(context_, refusal.message.data(), refusal.message.size()));
    std::array arguments{*message, JS_NewInt32(context_, refusal.flags)};
    return checked(JS_CallConstructor(context_, *require("ClusterScriptError"), arguments.size(), arguments.data()));
}

PackedValue ValueBridge::pack(JSValue value, std::size_t max_bytes, int max_depth) {
    return ValuePacker(*this, max_bytes).run(value, max_depth);
}

JSValue ValueBridge::unpack(std::string_view value) {
    Unpacker in(value);
    return unpack(in);
}

JSValue ValueBridge::unpack(Unpacker& in) {
    runtime_.spend(steps_per_value);
    switch (const SendableTag tag = in.tag()) {
        case SendableTag::no:
        case SendableTag::yes:
            return js_boolean(tag == SendableTag::yes);
        case SendableTag::number:
            return JS_NewFloat64(context_, in.raw<double>());
        case SendableTag::text: {
            const std::string_view text = in.text();
            return checked(JS_NewStringLen(context_, text.data(), text.size()));
        }
        case SendableTag::vector2:
            return make_vector(in.raw<std::array<double, 2>>());
        case SendableTag::vector3:
            return make_vector(in.raw<std::array<double, 3>>());
        case SendableTag::quaternion:
            return make_vector(in.raw<std::array<double, 4>>());
        case SendableTag::item:
        case SendableTag::player:
            return to_js(EntityHandle{in.raw<sim::EntityId>(), tag == SendableTag::player});
        case SendableTag::array:
        case SendableTag::object:
            return unpack_members(in, tag == SendableTag::object);
        case SendableTag::json: {
            const std::string json(in.text());
            return checked(JS_ParseJSON(context_, json.c_str(), json.size(), "JSON"));
        }
        case SendableTag::self:
            return require("$").release();
        default:
            return JS_NULL;
    }
}

JSValue ValueBridge::unpack_members(Unpacker& in, bool keyed) {
    OwnedValue whole(context_, keyed ? JS_NewObject(context_) : JS_NewArray(context_));
    for (std::uint32_t index = 0; !in.ends(); ++index) {
        const std::string_view name = keyed ? in.key() : std::string_view{};
        OwnedValue member(context_, unpack(in));
        const JSAtom key =
            keyed ? JS_NewAtomLen(context_, name.data(), name.size()) : JS_NewAtomUInt32(context_, index);
        if (key == JS_ATOM_NULL) throw PendingException{};
        const int result = JS_DefinePropertyValue(context_, *whole, key, member.release(), JS_PROP_C_W_E);
        JS_FreeAtom(context_, key);
        checked(result);
    }
    return whole.release();
}

}  // namespace helipad::script
