#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "server/script/runtime.hpp"
#include "server/script/sendable.hpp"

namespace helipad::script {

// What a member can throw besides Thrown. The first becomes a TypeError, and the second a ClusterScriptError. The
// third is only logged, and the call has no effect.
struct Misuse {
    std::string message;
};
struct Refused {
    enum Flag : std::uint8_t { rate = 1, size = 2, not_allowed = 4 };
    std::string message;
    int flags = not_allowed;
};
struct Ignored {
    std::string why;
};

// A value taken out of a runtime.
struct Packed {
    enum class Verdict : std::uint8_t { sendable, unsendable, too_large };
    Verdict verdict = Verdict::sendable;
    Sendable bytes;
    bool had_undefined = false;  // inside an array or object
};

// Carries values between C++ and one runtime. The JSValues that it returns are the caller's.
class Bridge {
public:
    explicit Bridge(Runtime& runtime);
    Bridge(const Bridge&) = delete;
    Bridge& operator=(const Bridge&) = delete;
    ~Bridge() = default;

    // Finds the prelude's classes, and `$`, before the script can replace them.
    void learn_globals();
    [[nodiscard]] JSValue handle_prototype(bool player) const { return handle_prototypes_.at(player ? 1 : 0); }

    // These are in Unity's axes.
    JSValue make(Vec3 v) { return make_vector(std::array{v.x, v.y, v.z}); }
    JSValue make(Quat q) { return make_vector(std::array{q.x, q.y, q.z, q.w}); }
    // Reads x, y and so on from any object.
    void read_vector(JSValue vector, std::span<double> components) const;

    // While a script holds a handle, it gets that same object for that entity.
    JSValue make(Handle handle);
    static std::optional<Handle> handle_in(JSValue value);

    JSValue make(const Refused& refusal);

    Packed pack(JSValue value, std::size_t max_bytes, int max_depth);
    JSValue unpack(Unpacker& in);
    JSValue unpack(std::string_view value);

private:
    struct LiveHandle {
        Handle handle;
        JSValue object;  // without a reference of its own
        Bridge* bridge;
    };
    class Packing;

    JSValue make_vector(std::span<const double> components);
    JSValue unpack_members(Unpacker& in, bool keyed);

    Runtime& runtime_;
    JSContext* context_;
    std::array<JSAtom, 4> component_keys_{};
    std::array<JSValue, 3> vector_prototypes_{};  // with 2, 3 and 4 components
    std::array<JSValue, 2> handle_prototypes_{};
    JSValue error_class_ = JS_UNDEFINED;
    JSValue self_ = JS_UNDEFINED;
    JSClassID plain_class_ = 0;
    std::unordered_map<sim::EntityId, LiveHandle> handles_;
};

}  // namespace helipad::script
