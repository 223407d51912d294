#include "core/client/prediction/controller_cache.hpp"

#include <cmath>

#include "core/client/replication/from_wire.hpp"

namespace helipad::client {
namespace {

std::optional<Vec3> normal_from(const std::vector<float>& list) {
    return list.empty() ? std::nullopt : std::optional(vec3_from(list));
}

}  // namespace

std::shared_ptr<const sim::ControllerDef> ControllerCache::find(const wire::Controller& controller) {
    if (controller.file() >= files_.size()) return nullptr;
    const wire::ControllerFile& file = files_[controller.file()];
    std::string key = controller.SerializeAsString();
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    if (controller.state().size() > sim::max_state_fields || file.source().size() > sim::max_controller_bytes ||
        key.size() > 2 * sim::max_controller_bytes) {
        throw BadMessage("a controller that is too large");
    }
    if (known_.size() == sim::max_controllers) return nullptr;

    sim::ControllerDef def{.source = {file.name(), file.source(), controller.data()}};
    for (const wire::ControllerField& field : controller.state())
        def.declaration.state.push_back({.name = field.name(), .boolean = field.boolean(), .shared = field.shared()});
    return known_[std::move(key)] = std::make_shared<const sim::ControllerDef>(std::move(def));
}

sim::ControllerStatus status_from(const wire::OwnController& own, const wire::Controller& controller) {
    sim::ControllerStatus status{.fallback_ticks = own.fallback(),
                                 .walk_velocity = vec3_from(own.walk_velocity()),
                                 .height = require_finite(own.height()),
                                 .floor = normal_from(own.floor()),
                                 .wall = normal_from(own.wall())};
    auto number = own.numbers().begin();
    for (std::size_t index = 0; index < std::min(controller.state().size(), sim::max_state_fields); ++index) {
        if ((own.nonzero() >> index & 1U) == 0) continue;
        const bool boolean = controller.state()[index].boolean();
        if (!boolean && (number == own.numbers().end() || !std::isfinite(*number)))
            throw BadMessage("a controller's state that lacks a number");
        status.state.at(index) = boolean ? 1 : *number++;
    }
    return status;
}

}  // namespace helipad::client
