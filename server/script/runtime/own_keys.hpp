#pragma once

#include <cstdint>

#include "server/script/runtime/runtime.hpp"

namespace helipad::script {

// An object's own enumerable keys that are strings.
class OwnKeys {
public:
    OwnKeys(JSContext* context, JSValue object) : context_(context) {
        checked(JS_GetOwnPropertyNames(context, &keys_, &count_, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY));
    }
    OwnKeys(const OwnKeys&) = delete;
    OwnKeys& operator=(const OwnKeys&) = delete;
    ~OwnKeys() { JS_FreePropertyEnum(context_, keys_, count_); }

    [[nodiscard]] const JSPropertyEnum* begin() const { return keys_; }
    [[nodiscard]] const JSPropertyEnum* end() const { return keys_ + count_; }

private:
    JSContext* context_;
    JSPropertyEnum* keys_ = nullptr;
    std::uint32_t count_ = 0;
};

}  // namespace helipad::script
