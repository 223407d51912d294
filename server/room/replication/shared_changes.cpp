#include "server/room/replication/shared_changes.hpp"

#include <algorithm>

#include "server/room/replication/describe.hpp"
#include "server/room/replication/public_state_differ.hpp"

namespace helipad::room {

PublicStatePtr values_for(const script::SharedView& shared, sim::EntityId viewer) {
    if (!shared.audiences) return shared.values;
    script::PublicState values = *shared.values;
    for (const auto& [key, players] : *shared.audiences)
        if (!std::ranges::binary_search(players, viewer)) values.erase(key);
    return std::make_shared<const script::PublicState>(std::move(values));
}

// Where some keys are for chosen players, each viewer has its own copy of the values, and so its own change.
const SharedChanges::Change& SharedChanges::between(sim::EntityId entity, const script::SharedView& from,
                                                    const script::SharedView& to, sim::EntityId viewer) {
    Entry wanted{values_for(from, viewer), values_for(to, viewer)};
    Entry& last = last_[entity];
    if (last.from == wanted.from && last.to == wanted.to) return last.change;
    last = std::move(wanted);
    const std::string changes = diff_public_state(last.from, last.to);
    last.change.json_bytes = changes.size();
    v1::SharedChange message;
    message.set_entity(wire_id(entity));
    if (!changes.empty() && parse_changes(changes, *message.mutable_values())) last.change.message = std::move(message);
    return last.change;
}

}  // namespace helipad::room
