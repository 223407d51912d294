#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/helipad.pb.h"
#include "server/room/replication/interest_index.hpp"
#include "server/room/replication/shared_changes.hpp"
#include "server/script/script_system.hpp"

namespace helipad::room {

// The shared states that one client has been sent.
class SentSharedStates {
public:
    // Adds up to about `bytes` of changes to a message that has its other changes to the view already. False if some
    // have to wait.
    bool update(const script::ScriptSystem& scripts, SharedChanges& changes, sim::EntityId viewer,
                std::span<const VisibleEntity> visible, std::size_t bytes, v1::Scenery& scenery);

private:
    boost::unordered_flat_map<sim::EntityId, script::SharedView> sent_;
    std::size_t next_ = 0;  // where in the view the next update starts
};

// Adds the key "shared" to the JSON object that `json` ends with, unless there is nothing to show. Without a viewer it
// has every key.
void append_shared(std::string& json, const script::SharedView& shared, std::optional<sim::EntityId> viewer);

}  // namespace helipad::room
