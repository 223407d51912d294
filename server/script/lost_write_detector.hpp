#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/script/runtime/value_bridge.hpp"
#include "server/script/state_store.hpp"

namespace helipad::script {

// A read of a state gives a copy, as in cluster, whose scripts count on it. This finds the copies that one callback
// changes and does not assign back, as `$.state.scores.ada = 1` does.
class LostWriteDetector {
public:
    using StoreKey = std::pair<const StateStore*, std::string>;

    LostWriteDetector(Runtime& runtime, ValueBridge& bridge) : runtime_(runtime), bridge_(bridge) {}

    // These may throw PendingException.
    void on_read(const StateStore& store, std::string_view key, JSValue copy);
    void on_write(const StateStore& store, std::string_view key);
    // At the end of a callback.
    std::set<StoreKey> take_lost();
    [[nodiscard]] bool empty() const { return copies_.empty() && lost_.empty(); }

private:
    struct Copy {
        StoreKey key;
        JSValue value;  // with a reference of its own
    };

    void compare_copies(bool held_too);

    Runtime& runtime_;
    ValueBridge& bridge_;
    std::vector<Copy> copies_;
    std::set<StoreKey> lost_;
};

}  // namespace helipad::script
