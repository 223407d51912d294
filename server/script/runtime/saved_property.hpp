#pragma once

#include "server/script/runtime/js.hpp"

namespace helipad::script {

// An object's own property as it was, or its absence. Reading it calls no getter.
class SavedProperty {
public:
    SavedProperty(JSContext* context, JSValue object, JSAtom key)
        : context_(context),
          object_(object),
          key_(key),
          exists_(checked(JS_GetOwnProperty(context, &own_, object, key)) != 0) {}

    // Undefined for an accessor.
    [[nodiscard]] JSValue value() const { return *value_; }

    void restore() const {
        if (!exists_) return void(checked(JS_DeleteProperty(context_, object_, key_, 0)));
        const int parts = (own_.flags & JS_PROP_GETSET) != 0 ? JS_PROP_HAS_GET | JS_PROP_HAS_SET
                                                             : JS_PROP_HAS_VALUE | JS_PROP_HAS_WRITABLE;
        const int flags = (own_.flags & JS_PROP_C_W_E) | parts | JS_PROP_HAS_CONFIGURABLE | JS_PROP_HAS_ENUMERABLE;
        checked(JS_DefineProperty(context_, object_, key_, *value_, *getter_, *setter_, flags));
    }

private:
    JSContext* context_;
    JSValue object_;
    JSAtom key_;
    JSPropertyDescriptor own_{0, JS_UNDEFINED, JS_UNDEFINED, JS_UNDEFINED};
    bool exists_;
    OwnedValue value_{context_, own_.value}, getter_{context_, own_.getter}, setter_{context_, own_.setter};
};

}  // namespace helipad::script
