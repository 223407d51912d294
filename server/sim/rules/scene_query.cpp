#include "server/sim/rules/scene_query.hpp"

#include "core/movement/collision/facet_distance.hpp"
#include "core/movement/collision/line_of_sight.hpp"
#include "server/sim/physics/jolt_physics.hpp"

namespace helipad::sim {
namespace {

// In the units of a script's steps.
constexpr std::uint64_t cost_per_search = 20;
constexpr std::uint64_t cost_per_shape = 5;

double distance_to(const Obstacle& obstacle, Vec3 point) {
    return gap_between({point, 0, 0}, *obstacle.shape, obstacle.pose).distance;
}

EntityId id_of(const Obstacle& obstacle) {
    return obstacle.entity != nullptr ? obstacle.entity->id : EntityId::none;
}

// A ladder of tiles, which only a character can touch.
bool is_ladder_tile(const Obstacle& obstacle) {
    return obstacle.entity == nullptr && !obstacle.solid;
}

}  // namespace

void SceneQuery::gather(ExtraIndex& extras, const Bounds& region) {
    if (std::exchange(extras.built_at, store_.change_count) != store_.change_count) {
        std::vector<Bounds> boxes;
        boxes.reserve(extras.entities.size());
        for (const SimEntity* entity : extras.entities) boxes.push_back(entity->bounds);
        extras.index.rebuild(boxes);
        cost_ += boxes.size();
    }
    hits_.clear();
    extras.index.find(region, hits_);
    std::ranges::sort(hits_);
    for (const std::uint32_t hit : hits_) {
        SimEntity* const entity = extras.entities[hit];
        const Pose pose = entity->character_state
                              ? Pose{entity->pose.position + up_axis * (entity->def->shape.height / 2)}
                              : entity->pose;
        found_.push_back({&entity->def->shape, pose, entity});
    }
    cost_ += cost_per_search + cost_per_shape * found_.size();
}

void SceneQuery::gather_characters(const Bounds& region) {
    if (characters_.built_at != store_.change_count) {
        characters_.entities.assign(store_.all(MoveType::character).begin(), store_.all(MoveType::character).end());
    }
    gather(characters_, region);
}

void SceneQuery::gather_entities(const Bounds& region) {
    if (non_colliding_.built_at != store_.change_count) {
        std::vector<SimEntity*>& entities = non_colliding_.entities;
        entities.clear();
        for (SimEntity* mob : store_.mobs())
            if (!mob->touchable() && mob->root->move_type != MoveType::held) entities.push_back(mob);
        for (const LazyPathMobs::LazyMob& lazy_mob : store_.lazy_mobs().all())
            entities.push_back(&store_.entity_of(lazy_mob));
        for (SimEntity* held : store_.all(MoveType::held)) {
            entities.push_back(held);
            entities.insert(entities.end(), held->children.begin(), held->children.end());
        }
    }
    store_.find_obstacles(region, found_);
    std::erase_if(found_, is_ladder_tile);
    gather(non_colliding_, region);
}

void SceneQuery::gather_all(const Bounds& region) {
    gather_entities(region);
    gather_characters(region);
}

std::vector<EntityId> SceneQuery::characters_near(Vec3 centre, double radius) {
    found_.clear();
    gather_characters(expanded({centre, centre}, radius));
    std::vector<EntityId> near;
    for (const Obstacle& character : found_)
        if (distance_to(character, centre) <= radius) near.push_back(character.entity->id);
    return near;
}

std::vector<SimEntity*> SceneQuery::entities_near(Vec3 centre, double radius) {
    gather_entities(expanded({centre, centre}, radius));
    std::vector<std::pair<double, SimEntity*>> ranked;
    for (const Obstacle& candidate : found_) {
        if (candidate.entity == nullptr) continue;
        if (const double gap = distance_to(candidate, centre); gap <= radius)
            ranked.emplace_back(gap, candidate.entity);
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, SimEntity*>::first);
    std::vector<SimEntity*> near;
    near.reserve(ranked.size());
    for (const auto& [gap, entity] : ranked) near.push_back(entity);
    return near;
}

std::vector<SimEntity*> SceneQuery::within_reach_of(const SimEntity& character, bool (*wanted)(const SimEntity&)) {
    const CharacterDef& config = store_.character;
    std::vector<SimEntity*> near =
        entities_near(character.pose.position + up_axis * (config.height / 2), config.ride_reach);
    std::erase_if(near, [&](const SimEntity* candidate) {
        return !wanted(*candidate) || !has_line_of_sight(store_, character, *candidate);
    });
    return near;
}

std::vector<EntityId> SceneQuery::overlaps_of(const SimEntity& entity) {
    constexpr std::uint64_t cost_per_pair = 50;
    gather_all(entity.bounds);
    std::vector<EntityId> others;
    for (const Obstacle& other : found_) {
        if (other.entity != nullptr && other.entity->root == entity.root) continue;
        const auto reaches_into = [&](const SimEntity* piece) {
            cost_ += cost_per_pair;
            return overlap_deeply(piece->def->shape, piece->pose, *other.shape, other.pose);
        };
        if (reaches_into(&entity) || std::ranges::any_of(entity.children, reaches_into)) others.push_back(id_of(other));
    }
    return others;
}

// In stretches that double, so that a long ray searches a large box only if it gets that far.
std::vector<RayHit> SceneQuery::cast_ray(Vec3 origin, Vec3 direction, double reach, bool all) {
    constexpr double first_stretch = 16;
    constexpr std::size_t most_chunks = 4;
    constexpr double farthest = 1e6;
    constexpr double margin = 1e-3;
    reach = direction == Vec3{} ? 0 : std::min(reach, farthest);
    std::vector<RayHit> hits;
    double from = 0;
    while (from < reach && (all || hits.empty())) {
        double to = std::min(std::max(2 * from, first_stretch), reach);
        const auto stretch = [&] {
            return expanded(LineSegment{origin + direction * from, origin + direction * to}.bounds(), margin);
        };
        // Shorten the stretch, or a slanting ray would build the tile blocks of a whole map.
        while (to - from > first_stretch && store_.tile_colliders.near(stretch()).size() > most_chunks)
            to = (from + to) / 2;
        gather_all(stretch());
        for (const Obstacle& obstacle : found_) {
            if (distance_to(obstacle, origin) < 0) continue;
            const double span = reach + margin;
            const auto impact = sweep({origin, 0, 0}, direction * span, *obstacle.shape, obstacle.pose);
            const double along = impact ? impact->fraction * span : -1;
            if (along < from || (to < reach ? along >= to : along > reach)) continue;
            hits.push_back({id_of(obstacle), origin + direction * along, impact->gap.normal, along});
        }
        from = to;
    }
    std::ranges::stable_sort(hits, {}, &RayHit::distance);
    if (!all && hits.size() > 1) hits.resize(1);
    return hits;
}

}  // namespace helipad::sim
