#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "server/script/runtime/value_bridge.hpp"

namespace helipad::script {

class ScriptInstance;

// Sets up one script's globals. Most scripts use few of them, so they come in units, and each unit is loaded when the
// script first reads one of its members. Until then a member is an accessor.
class LazyMembers {
public:
    explicit LazyMembers(ScriptInstance& script) : script_(script) {}

    void install();
    // A member as it was made, whatever the script has done to its name since.
    OwnedValue require(std::string_view name);
    // A unit can be loaded in the middle of a native call, and runs built-ins that the script may have replaced. So no
    // other native call may start meanwhile.
    [[nodiscard]] bool is_loading() const { return depth_ > 0; }

    enum class Owner : std::uint8_t { global, self, helipad, player_handle };
    struct Unit;
    struct Member;

private:
    static constexpr std::size_t max_units = 16;

    static JSValue access(JSContext* context, JSValue this_value, int count, JSValue* arguments, int magic);
    void add_accessors(Owner owner, JSValue object);
    OwnedValue value_of(const Member& member);
    OwnedValue load(const Unit& unit);
    OwnedValue add_built_in(const Unit& unit);
    OwnedValue run_prelude(const Unit& unit);
    OwnedValue make_helipad();

    ScriptInstance& script_;
    std::array<JSValue, 4> owners_{};
    std::array<JSValue, max_units> exports_{};  // no object until the unit is loaded
    JSValue originals_{};  // built-ins that the prelude needs, from before the script could replace them
    int depth_ = 0;
};

}  // namespace helipad::script
