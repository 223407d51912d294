#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <quickjs/quickjs.h>

// C++ wrappers for QuickJS's values and exceptions.
namespace helipad::script {

// A JavaScript exception is waiting in the context. Catch this before it reaches QuickJS's own frames.
struct PendingException {};

inline JSValue checked(JSValue value) {
    if (JS_IsException(value) != 0) throw PendingException{};
    return value;
}

inline int checked(int result) {
    if (result < 0) throw PendingException{};
    return result;
}

// Holds one reference to a value.
class OwnedValue {
public:
    OwnedValue(JSContext* context, JSValue value) : context_(context), value_(checked(value)) {}
    OwnedValue(OwnedValue&& other) noexcept : context_(other.context_), value_(other.release()) {}
    OwnedValue& operator=(OwnedValue&&) = delete;
    ~OwnedValue() { JS_FreeValue(context_, value_); }

    JSValue operator*() const { return value_; }
    JSValue release() { return std::exchange(value_, JS_UNDEFINED); }
    OwnedValue operator[](const char* key) const { return {context_, JS_GetPropertyStr(context_, value_, key)}; }

private:
    JSContext* context_;
    JSValue value_;
};

// A value as a string, in UTF-8. It may hold halves of surrogate pairs.
class Utf8String {
public:
    Utf8String(JSContext* context, JSValue value) : context_(context) {
        std::size_t size = 0;
        const char* const bytes = JS_ToCStringLen(context, &size, value);
        if (bytes == nullptr) throw PendingException{};
        view_ = {bytes, size};
    }
    Utf8String(const Utf8String&) = delete;
    Utf8String& operator=(const Utf8String&) = delete;
    ~Utf8String() { JS_FreeCString(context_, std::to_address(view_.begin())); }

    std::string_view operator*() const { return view_; }

private:
    JSContext* context_;
    std::string_view view_;
};

// For a name of Helipad's own, which may stay for the runtime's whole life.
inline JSAtom atom_of(JSContext* context, std::string_view name) {
    const JSAtom atom = JS_NewAtomLen(context, name.data(), name.size());
    if (atom == JS_ATOM_NULL) throw PendingException{};
    return atom;
}

inline JSClassID new_class_id() {
    JSClassID id = 0;
    return JS_NewClassID(&id);
}

inline bool is_object(JSValue value) {
    return JS_IsObject(value) != 0;
}
inline bool is_string(JSValue value) {
    return JS_IsString(value) != 0;
}
inline bool is_number(JSValue value) {
    return JS_IsNumber(value) != 0;
}
inline bool is_undefined(JSValue value) {
    return JS_IsUndefined(value) != 0;
}
inline bool is_nullish(JSValue value) {
    return is_undefined(value) || JS_IsNull(value) != 0;
}
inline JSValue js_boolean(bool value) {
    return value ? JS_TRUE : JS_FALSE;
}

inline std::string text_of(JSContext* context, JSValue value) {
    return std::string(*Utf8String(context, value));
}

inline double number_of(JSContext* context, JSValue value) {
    if (JS_VALUE_GET_TAG(value) == JS_TAG_FLOAT64) return JS_VALUE_GET_FLOAT64(value);
    double number = 0;
    checked(JS_ToFloat64(context, &number, value));
    return number;
}

}  // namespace helipad::script
