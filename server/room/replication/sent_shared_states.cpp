#include "server/room/replication/sent_shared_states.hpp"

#include "server/room/replication/public_state_differ.hpp"

namespace helipad::room {

bool SentSharedStates::update(const script::ScriptSystem& scripts, SharedChanges& changes, sim::EntityId viewer,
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
        const SharedChanges::Change& change = changes.between(id, sent, now, viewer);
        sent = std::move(now);
        used += change.json_bytes;
        if (change.message) *scenery.add_shared() = *change.message;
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
