#include "server/sim/rules/scene_query.hpp"

#include "core/movement/collision/line_of_sight.hpp"
#include "server/sim/physics/jolt_physics.hpp"
#include "server/sim/rules/mob_hits.hpp"

namespace helipad::sim {
namespace {

// In the units of a script's steps.
constexpr std::uint64_t cost_per_search = 20;
constexpr std::uint64_t cost_per_shape = 5;

double distance_to(const Obstacle& obstacle, Vec3 point) {
    return gap_between({point, 0, 0}, *obstacle.shape, obstacle.pose).distance;
}

// A ladder of tiles, which only a character can touch.
bool is_ladder_tile(const Obstacle& obstacle) {
    return obstacle.entity == nullptr && !obstacle.solid;
}

// Null means tiles.
bool is_fixed(const SimEntity* entity) {
    return entity == nullptr || entity->root->move_type == MoveType::fixed;
}

EntityId item_of(const SimEntity& entity) {
    return whole_of(entity) != EntityId::none ? whole_of(entity) : entity.id;
}

bool are_one_item(const SimEntity& entity, const SimEntity* other) {
    return other != nullptr && item_of(entity) == item_of(*other);
}

// A fast body may pass all the way through a volume in one tick.
bool has_passed_through(const SimEntity& body, const SimEntity& volume) {
    if (!body.dynamic || body.asleep) return false;
    const Vec3 motion =
        body.pose.position - body.previous_pose.position - volume.root->displacement_at(body.pose.position);
    return sweep({body.pose.position - motion, 0, 0}, motion, volume.def->shape, volume.pose).has_value();
}

}  // namespace

void SceneQuery::add_found(SimEntity& entity, const Pose& pose, double height) {
    if (entity.disabled) return;
    const Shape* shape = &entity.def->shape;
    if (!entity.character_state) return found_.push_back({shape, pose, &entity});
    if (height != shape->height)
        shape = &capsules_.emplace_back(Shape{.type = ShapeType::capsule, .radius = shape->radius, .height = height});
    found_.push_back({shape, {pose.position + up_axis * (height / 2)}, &entity});
}

void SceneQuery::rewind(const SeenWorld& seen, const Bounds& region, bool only_characters) {
    const auto is_viewers = [&](const SimEntity& root) {
        return root.id == seen.viewer || (root.move_type == MoveType::held && root.carrier == seen.viewer);
    };
    std::erase_if(found_, [&](const Obstacle& obstacle) {
        const SimEntity* const root = obstacle.entity != nullptr ? obstacle.entity->root : nullptr;
        return root != nullptr && (is_viewers(*root) || seen.differs(root->id));
    });
    for (const auto& [entity, pose, height] : seen.bodies) {
        if (!pose || is_viewers(*entity) || (only_characters && !entity->character_state)) continue;
        const std::size_t first = found_.size();
        add_found(*entity, *pose, height);
        for (SimEntity* part : entity->children) add_found(*part, *pose * part->local_pose, 0);
        cost_ += found_.size() - first;
        const auto is_elsewhere = [&](const Obstacle& piece) {
            return !overlaps(bounds_of(*piece.shape, piece.pose), region);
        };
        found_.erase(std::remove_if(found_.begin() + static_cast<std::ptrdiff_t>(first), found_.end(), is_elsewhere),
                     found_.end());
    }
}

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
        add_found(*entity, entity->pose, height_of(*entity));
    }
    cost_ += cost_per_search + cost_per_shape * found_.size();
}

void SceneQuery::gather_characters(const Bounds& region) {
    capsules_.clear();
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

std::vector<EntityId> SceneQuery::characters_near(Vec3 centre, double radius, const SeenWorld* seen) {
    const Bounds region = expanded({centre, centre}, radius);
    found_.clear();
    gather_characters(region);
    if (seen != nullptr) rewind(*seen, region, true);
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
        const bool is_level = other.entity == nullptr || other.entity->root->def->kind == EntityKind::solid;
        if (are_one_item(entity, other.entity) || (is_level && is_fixed(&entity))) continue;
        const auto reaches_into = [&](const SimEntity* piece) {
            cost_ += cost_per_pair;
            return !piece->disabled && overlap_deeply(piece->def->shape, piece->pose, *other.shape, other.pose);
        };
        if (reaches_into(&entity) || std::ranges::any_of(entity.children, reaches_into))
            others.push_back(entity_id_of(other));
    }
    return others;
}

std::vector<EntityId> SceneQuery::moving_in(const SimEntity& volume, double character_travel) {
    gather_all(expanded(stretched(volume.bounds, volume.velocity * -store_.dt), character_travel));
    std::vector<EntityId> inside;
    for (const Obstacle& other : found_) {
        const SimEntity* const entity = other.entity;
        if (is_fixed(entity) || entity->is_trigger() || are_one_item(volume, entity)) continue;
        if (!collides(volume.def->filter, entity->def->filter)) continue;
        const bool touches = entity->character_state
                                 ? touches_sensor(store_, *entity, volume)
                                 : overlap_deeply(volume.def->shape, volume.pose, *other.shape, other.pose) ||
                                       has_passed_through(*entity, volume);
        if (touches) inside.push_back(item_of(*entity));
    }
    return inside;
}

std::vector<RayHit> SceneQuery::cast_ray(const RayQuery& ray, const SeenWorld* seen) {
    return sim::cast_ray(store_, ray.origin, ray.direction, ray.reach, ray.all, [&](const Bounds& region) {
        gather_all(region);
        if (seen != nullptr) rewind(*seen, region, false);
        std::erase_if(found_, [&](const Obstacle& obstacle) {
            return (filter_of(obstacle).layers & ray.layers) == 0 ||
                   (obstacle.entity != nullptr && obstacle.entity->is_trigger());
        });
        return std::span<const Obstacle>(found_);
    });
}

}  // namespace helipad::sim
