#include "server/sim/rules/mob_hits.hpp"

namespace helipad::sim {
namespace {

Vec3 last_move_of(const SimEntity& entity) {
    if (entity.move_type != MoveType::part) return entity.pose.position - entity.previous_pose.position;
    return entity.pose.position - entity.root->previous_pose * entity.local_pose.position;
}

Bounds swept_bounds_of(const SimEntity& entity) {
    const Vec3 move = last_move_of(entity);
    return merged(entity.bounds, {entity.bounds.min - move, entity.bounds.max - move});
}

}  // namespace

bool touches_sensor(const EntityStore& store, const SimEntity& character, const SimEntity& sensor) {
    if (!collides(character.def->filter, sensor.def->filter)) return false;
    if (character.seat && character.carrier == sensor.root->id && !sensor.is_trigger()) return false;
    const Vec3 feet = character.pose.position;
    if (gap_between(store.capsule_at(feet, character), sensor.def->shape, sensor.pose).distance < 0) return true;
    const Vec3 motion = last_move_of(character) - last_move_of(sensor);
    return sweep(store.capsule_at(feet - motion, character), motion, sensor.def->shape, sensor.pose).has_value();
}

void MobHitDetector::index_characters(const WorldEntityStore& store) {
    boxes_.clear();
    occupancy_.clear();
    for (const SimEntity* character : store.all(MoveType::character)) {
        occupancy_.add(expanded(boxes_.emplace_back(swept_bounds_of(*character)), store.lazy_mobs().max_radius()));
    }
    characters_.rebuild(boxes_);
}

// Leaves them in `near_`.
bool MobHitDetector::any_character_in(const Bounds& region) {
    near_.clear();
    characters_.find(region, near_);
    return !near_.empty();
}

void MobHitDetector::find_touched(const EntityStore& store, const SimEntity& mob, std::vector<Pair>& touching) {
    if (mob.is_trigger() || mob.disabled || !any_character_in(swept_bounds_of(mob))) return;
    for (const std::uint32_t index : near_) {
        const SimEntity& character = *store.all(MoveType::character)[index];
        if (!touches_sensor(store, character, mob)) continue;
        // A mob made of parts hits as one.
        touching.emplace_back(character.id, mob.root->def->kind == EntityKind::mob ? mob.root->id : mob.id);
    }
}

void MobHitDetector::detect(WorldEntityStore& store, std::vector<WorldEvent>& events) {
    std::vector<Pair> touching;
    if (!store.all(MoveType::character).empty() && !(store.mobs().empty() && store.lazy_mobs().all().empty())) {
        index_characters(store);
        for (const SimEntity* mob : store.mobs()) find_touched(store, *mob, touching);
        for (const LazyPathMobs::LazyMob& lazy_mob : store.lazy_mobs().all()) {
            if (occupancy_.may_cover(lazy_mob.centre) &&
                any_character_in(expanded({lazy_mob.centre, lazy_mob.centre}, lazy_mob.radius)))
                find_touched(store, store.entity_of(lazy_mob), touching);
        }
    }
    std::ranges::sort(touching);
    touching.erase(std::ranges::unique(touching).begin(), touching.end());
    for (const Pair& pair : touching)
        if (!std::ranges::binary_search(touching_, pair)) events.emplace_back(MobHit{pair.first, pair.second});
    touching_ = std::move(touching);
}

}  // namespace helipad::sim
