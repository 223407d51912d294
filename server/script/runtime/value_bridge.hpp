#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "server/script/runtime/runtime.hpp"
#include "server/script/runtime/sendable.hpp"

namespace helipad::script {

// What a native member can throw besides PendingException. ArgumentError becomes a TypeError in the script, and
// ClusterScriptError becomes the script's class of that name. IgnoredCall is only logged, and the call has no effect.
struct ArgumentError {
    std::string message;
};
struct ClusterScriptError {
    enum Flag : std::uint8_t { rate = 1, size = 2, not_allowed = 4 };
    std::string message;
    int flags = not_allowed;
};
struct IgnoredCall {
    std::string why;
};

// A value taken out of a runtime.
struct PackedValue {
    enum class Status : std::uint8_t { sendable, unsendable, too_large };
    Status status = Status::sendable;
    Sendable bytes;
    bool had_undefined = false;  // inside an array or object
};

// Converts values between C++ and one runtime. The caller owns the JSValues that it returns.
class ValueBridge {
public:
    explicit ValueBridge(Runtime& runtime);
    ValueBridge(const ValueBridge&) = delete;
    ValueBridge& operator=(const ValueBridge&) = delete;
    ~ValueBridge() = default;

    // Gives `$`, or loads one of the prelude's classes.
    std::function<OwnedValue(std::string_view name)> require;
    // Call once the prelude has made them.
    void use_vector_classes(const OwnedValue& classes);

    // These are in Unity's axes.
    JSValue to_js(Vec3 v) { return make_vector(std::array{v.x, v.y, v.z}); }
    JSValue to_js(Quat q) { return make_vector(std::array{q.x, q.y, q.z, q.w}); }
    // Reads x, y and so on from any object.
    void read_vector(JSValue vector, std::span<double> components) const;

    // While a script holds a handle, it gets that same object for that entity.
    JSValue to_js(EntityHandle handle);
    static std::optional<EntityHandle> as_handle(JSValue value);

    JSValue to_js(const ClusterScriptError& refusal);

    PackedValue pack(JSValue value, std::size_t max_bytes, int max_depth);
    JSValue unpack(Unpacker& in);
    JSValue unpack(std::string_view value);

private:
    struct LiveHandle {
        EntityHandle handle;
        JSValue object;  // without a reference of its own
        ValueBridge* bridge;
    };
    class ValuePacker;

    JSValue make_vector(std::span<const double> components);
    JSValue unpack_members(Unpacker& in, bool keyed);

    Runtime& runtime_;
    JSContext* context_;
    std::array<JSAtom, 4> component_keys_{};
    std::array<JSValue, 3> vector_prototypes_{};  // with 2, 3 and 4 components
    std::array<JSValue, 2> handle_prototypes_{};
    JSClassID plain_class_ = 0;
    std::unordered_map<sim::EntityId, LiveHandle> handles_;
};

}  // namespace helipad::script
