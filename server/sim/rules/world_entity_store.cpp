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

void WorldEntityStore::on_added(SimEntity& sim_entity) {
    ++add_remove_count;
    insert_by_id(entities_, sim_entity);
    if (sim_entity.def->kind == EntityKind::mob || sim_entity.root->def->kind == EntityKind::mob)
        insert_by_id(mobs_, sim_entity);
}

void WorldEntityStore::on_removing(SimEntity& sim_entity) {
    ++add_remove_count;
    if (sim_entity.suspended) lazy_mobs_.remove(sim_entity);
    erase_by_id(entities_, sim_entity);
    erase_by_id(mobs_, sim_entity);
}

void WorldEntityStore::on_resumed(SimEntity& sim_entity) {
    lazy_mobs_.remove(sim_entity);
    insert_by_id(mobs_, sim_entity);
}

}  // namespace helipad::sim
