#include "server/room/replication/level_removals.hpp"

#include <utility>

namespace helipad::room {

LevelRemovals::LevelRemovals(const sim::World& world) : world_(world) {
    const auto& defined = world.def().entities;
    for (std::size_t index = 0; index < defined.size(); ++index) {
        // In a restored world, a player may have taken a removed entity's name.
        const sim::Entity* entity = world.find(defined[index].name);
        if (entity != nullptr && entity->def->kind != sim::EntityKind::character) {
            remaining_.push_back({entity->id, index});
        } else {
            removed_.push_back(index);
        }
    }
}

std::span<const std::size_t> LevelRemovals::removed() {
    if (std::exchange(add_remove_count_, world_.add_remove_count()) == world_.add_remove_count()) return removed_;
    std::erase_if(remaining_, [&](const LevelEntity& entity) {
        if (world_.find(entity.id) != nullptr) return false;
        removed_.push_back(entity.index);
        return true;
    });
    return removed_;
}

}  // namespace helipad::room
