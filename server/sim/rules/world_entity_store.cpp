#include "server/sim/rules/world_entity_store.hpp"

namespace helipad::sim {

SimEntity& WorldEntityStore::entity_of(const LazyPathMobs::LazyMob& lazy_mob) {
    lazy_mobs_.update_pose(*lazy_mob.entity);
    return *lazy_mob.entity;
}

std::span<const Entity* const> WorldEntityStore::entities() {
    for (const LazyPathMobs::LazyMob& lazy_mob : lazy_mobs_.all()) lazy_mobs_.update_pose(*lazy_mob.entity);
    return entities_;
}

void WorldEntityStore::advance_lazy_mobs() {
    ++change_count;
    lazy_mobs_.advance(tick + 1);
    const auto suspend = [&](SimEntity* mob) {
        mob->suspended = mob->move_type == MoveType::kinematic && lazy_mobs_.try_add(*mob);
        return mob->suspended;
    };
    if (std::erase_if(mobs_, suspend) > 0) drop_suspended();
}

void WorldEntityStore::on_added(SimEntity& entity) {
    ++add_remove_count;
    insert_by_id(entities_, entity);
    if (is_sensor(entity.def->kind) || is_sensor(entity.root->def->kind)) insert_by_id(mobs_, entity);
}

void WorldEntityStore::on_removing(SimEntity& entity) {
    ++add_remove_count;
    if (entity.suspended) lazy_mobs_.remove(entity);
    erase_by_id(entities_, entity);
    erase_by_id(mobs_, entity);
}

void WorldEntityStore::on_resumed(SimEntity& entity) {
    lazy_mobs_.remove(entity);
    insert_by_id(mobs_, entity);
}

}  // namespace helipad::sim
