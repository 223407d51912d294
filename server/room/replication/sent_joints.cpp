#include "server/room/replication/sent_joints.hpp"

#include <algorithm>
#include <cmath>

#include "server/room/replication/describe.hpp"

namespace helipad::room {

void SentJoints::update(const sim::World& world, std::span<const VisibleEntity> visible, v1::Scenery& scenery) {
    constexpr double length_tolerance = 0.1;  // while the winch turns
    const auto is_announced = [&](sim::EntityId id) {
        const auto found = std::ranges::lower_bound(visible, id, {}, &VisibleEntity::id);
        return found != visible.end() && found->id == id && found->revision != VisibleEntity::unannounced;
    };
    std::map<std::uint32_t, double> before = std::exchange(lengths_, {});
    for (const auto& [name, joint] : world.joints()) {
        if (!is_announced(joint.b) || (joint.a != sim::EntityId::none && !is_announced(joint.a))) continue;
        const double length = joint.winch.paid_out;
        auto sent = before.extract(joint.id);
        if (sent && std::abs(sent.mapped() - length) <= (length != joint.winch.length ? length_tolerance : 0)) {
            lengths_.insert(std::move(sent));
        } else {
            lengths_.emplace(joint.id, length);
            *scenery.add_joints() = describe(name, joint);
        }
    }
    for (const auto& [id, length] : before) scenery.add_joints_gone(id);
}

}  // namespace helipad::room
