#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/script/state_store.hpp"

namespace helipad::script {

// Records how to undo what the running callback has done, in case a budget stops it.
class UndoLog {
public:
    void add(std::function<void()> undo) { actions_.push_back(std::move(undo)); }
    // Call before a key is written or erased.
    void save_value(StateStore& store, std::string_view key);

    // One of these two ends each callback.
    void commit();
    void roll_back();

private:
    std::vector<std::function<void()>> actions_;
    std::map<std::pair<StateStore*, std::string>, std::optional<Sendable>> values_;  // as the callback found them
};

}  // namespace helipad::script
