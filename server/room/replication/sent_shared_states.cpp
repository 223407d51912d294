#include "server/room/replication/sent_shared_states.hpp"

#include <algorithm>

#include "server/room/replication/describe.hpp"
#include "server/room/replication/public_state_differ.hpp"

namespace helipad::room {
namespace {

PublicStatePtr values_for(const script::SharedView& shared, sim::EntityId viewer) {
    if (!shared.audiences) return shared.values;
    script::PublicState values = *shared.values;
    for (const auto& [key, players] : *shared.audiences)
        if (!std::ranges::binary_search(players, viewer)) values.erase(key);
    return std::make_shared<const script::PublicState>(std::move(values));
}

}  // namespace

bool SentSharedStates::update(const script::ScriptSystem& scripts, sim::EntityId viewer,
                              std::span<const VisibleEntity> visible, std::size_t bytes, v1::Scenery& scenery) {
    if (!scripts.has_shared() && sent_.empty()) return true;
    for (const auto* ids : {&scenery.left(), &scenery.forgotten()})
        for (const std::uint32_t id : *ids) sent_.erase(sim::EntityId{id});

    std::size_t used = 0;
    const auto catch_up = [&](sim::EntityId id) {
        script::SharedView now = scripts.shared_of(id);
        if (!now.values) return true;
        script::SharedView& sent = sent_[id];
        if (sent == now) return true;
        if (used >= bytes) return false;
        const std::string changes = diff_public_state(values_for(sent, viewer), values_for(now, viewer));
        sent = std::move(now);
        used += changes.size();
        v1::SharedChange change;
        change.set_entity(wire_id(id));
        if (!changes.empty() && parse_changes(changes, *change.mutable_values()))
            *scenery.add_shared() = std::move(change);
        return true;
    };
    // In turns, so that entities that change all the time cannot keep the others waiting.
    if (!catch_up(sim::EntityId::none)) return false;
    for (std::size_t count = 0; count < visible.size(); ++count, ++next_) {
        const VisibleEntity& entity = visible[next_ % visible.size()];
        if (entity.revision != VisibleEntity::unannounced && !catch_up(entity.id)) return false;
    }
    return true;
}

void append_shared(std::string& json, const script::SharedView& shared, std::optional<sim::EntityId> viewer) {
    if (!shared.values) return;
    const std::string values = public_state_json(viewer ? values_for(shared, *viewer) : shared.values);
    if (!values.empty()) json.insert(json.size() - 1, R"(,"shared":)" + values);
}

}  // namespace helipad::room
