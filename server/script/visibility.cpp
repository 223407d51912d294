#include "server/script/visibility.hpp"

#include <algorithm>

namespace helipad::script {

void Visibility::set(sim::EntityId entity, const Audience& audience) {
    if (audience.everyone) {
        restricted_.erase(entity);
    } else {
        restricted_[entity] = audience.players;
    }
}

void Visibility::retire(const sim::World& world, sim::EntityId entity) {
    starting.erase(entity);
    if (restricted_.empty()) return;
    // A part goes first, and afterwards nothing says whose it was.
    if (const sim::Entity* part = world.find(entity); part != nullptr && restricted_.contains(whole_of(*part)))
        restricted_.try_emplace(entity, restricted_.at(whole_of(*part)));
    if (restricted_.contains(entity)) retired_.emplace_back(world.tick(), entity);
}

void Visibility::forget_retired(Tick now) {
    const auto recent = std::ranges::lower_bound(retired_, std::pair(now, sim::EntityId::none));
    for (auto old = retired_.begin(); old != recent; ++old) restricted_.erase(old->second);
    retired_.erase(retired_.begin(), recent);
}

bool Visibility::excludes(sim::EntityId entity, sim::EntityId viewer) const {
    const auto found = restricted_.find(entity);
    return found != restricted_.end() && !std::ranges::binary_search(found->second, viewer);
}

bool Visibility::is_hidden_from(const sim::World& world, sim::EntityId id, sim::EntityId viewer) const {
    const sim::Entity* const entity = world.find(id);
    if (entity == nullptr) return excludes(id, viewer);
    if (!excludes(id, viewer) && !excludes(whole_of(*entity), viewer)) return false;
    const sim::Entity* const player = world.find(viewer);
    if (player == nullptr) return true;
    const sim::Entity& whole = whole_of(*entity) != sim::EntityId::none ? *world.find(whole_of(*entity)) : *entity;
    return whole.carrier != viewer && !(player->seat && (player->carrier == whole.id || player->carrier == id));
}

}  // namespace helipad::script
