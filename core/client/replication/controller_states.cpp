#include "core/client/replication/controller_states.hpp"

#include <algorithm>

#include "core/client/replication/from_wire.hpp"

namespace helipad::client {

ControllerView view_of(const wire::Controller& controller, const sim::ControllerStatus& status) {
    ControllerView view{.height = status.height};
    for (const wire::ControllerField& field : controller.state()) {
        if (view.fields.size() < status.state.size())
            view.fields.push_back({field.name(), status.state.at(view.fields.size()), field.boolean()});
    }
    return view;
}

void ControllerStates::apply(const wire::Scenery& scenery, const ReplicatedWorld& world) {
    constexpr std::size_t max_waiting = 6;
    for (const auto* ids : {&scenery.left(), &scenery.forgotten()})
        for (const std::uint32_t id : *ids) updates_.erase(id);
    for (const wire::ControllerUpdate& update : scenery.controller_updates()) {
        if (update.values().size() > sim::max_state_fields) throw BadMessage("a controller with too much state");
        if (world.find(update.entity()) == nullptr) continue;
        auto& updates = updates_[update.entity()];
        if (updates.size() == max_waiting) updates.erase(updates.begin());
        wire::ControllerUpdate& kept =
            updates.emplace_back(static_cast<double>(scenery.tick()), wire::ControllerUpdate()).second;
        kept.set_height(static_cast<float>(require_finite(update.height())));
        *kept.mutable_values() = update.values();
    }
}

std::optional<ControllerView> ControllerStates::at(std::uint32_t id, double tick,
                                                   const wire::Controller& controller) const {
    const auto found = updates_.find(id);
    if (found == updates_.end()) return std::nullopt;
    const wire::ControllerUpdate* update = &found->second.front().second;
    for (const auto& [since, later] : found->second)
        if (since <= tick) update = &later;

    ControllerView view{.height = update->height()};
    for (const wire::ControllerField& field : controller.state()) {
        if (field.shared() && view.fields.size() < update->values().size())
            view.fields.push_back({field.name(), update->values()[view.fields.size()], field.boolean()});
    }
    return view;
}

}  // namespace helipad::client
