#include "core/movement/bodies/physics_driver.hpp"

#include <unordered_set>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/bodies/joints.hpp"
#include "core/movement/bodies/platform_sweep.hpp"
#include "core/movement/collision/free_space.hpp"

namespace helipad::sim {
namespace {

constexpr std::array move_types_with_bodies{MoveType::fixed, MoveType::kinematic, MoveType::dynamic, MoveType::remote};
constexpr std::size_t min_capacity = 128;
constexpr Tick eviction_seconds = 10;
constexpr Tick retry_seconds = 1;
constexpr std::size_t max_contacts = std::size_t{1} << 19U;

BodyPiece body_piece_of(const SimEntity& entity, const Pose& pose) {
    Surface surface = entity.def->surface.value_or(Surface{});
    surface.velocity = pose.rotation * surface.velocity;
    return {entity.def->shape, pose, entity.carries(), entity.def->one_way, false, surface};
}

BodyDef body_def_of(const SimEntity& entity) {
    BodyDef def{.pose = entity.pose,
                .mass = entity.def->mass,
                .mass_properties = mass_of(entity.def->shape),
                .entity = entity.id};
    def.gravity_scale = entity.gravity_scale();
    def.locked = entity.def->locked;
    def.filter = entity.def->filter;
    def.reports_contacts = entity.def->script != nullptr;
    if (entity.move_type != MoveType::fixed)
        def.kind = entity.move_type == MoveType::dynamic ? BodyKind::dynamic : BodyKind::kinematic;
    if (entity.dynamic && entity.def->plane) def.axis = entity.def->plane->normal();
    def.pieces.push_back(body_piece_of(entity, {}));
    for (const SimEntity* part : entity.children)
        if (part->solid()) def.pieces.push_back(body_piece_of(*part, part->local_pose));
    return def;
}

BodyDef body_def_of(TileColliders::ChunkCollider& collider) {
    const std::vector<TileBlock>& blocks = collider.blocks().all;
    const Vec3 origin = blocks.front().pose.position;
    BodyDef def{.pose = {origin}, .layer = collider.layer};
    for (const TileBlock& block : blocks) {
        const Pose pose{block.pose.position - origin, block.pose.rotation};
        if (block.solid) def.pieces.push_back({block.shape, pose, true, block.one_way, block.whole_cells});
    }
    return def;
}

// Where it can get to in the next step, even if it is struck.
Bounds step_bounds_of(const EntityStore& store, const SimEntity& body) {
    constexpr double margin = 2;
    const SimEntity* const deck = store.find(body.carrier);
    const double speed =
        length(body.velocity) + length(body.dynamic->pending_velocity) + (deck != nullptr ? length(deck->velocity) : 0);
    return expanded(body.bounds, margin + 2 * std::min(speed, max_speed) * store.dt);
}

// Tiles get a rigid body only when a dynamic one comes near.
void create_tile_bodies(EntityStore& store) {
    const bool changed = std::exchange(store.tile_bodies_pending, false);
    if (store.tile_colliders.size() == 0) return;
    store.collect_woken();
    for (const SimEntity* body : changed ? store.all(MoveType::dynamic) : store.active_bodies()) {
        const bool asleep = body->body != BodyId::none && !store.physics->awake(body->body);
        if (asleep && !changed && !body->dynamic->touched) continue;
        for (TileColliders::ChunkCollider* collider : store.tile_colliders.near(step_bounds_of(store, *body)))
            if (collider->body == BodyId::none && collider->blocks().any_solid)
                collider->body = store.physics->add(body_def_of(*collider));
    }
}

void evict_tile_bodies(EntityStore& store) {
    store.tile_colliders.evict_unused();
    if (!store.physics || store.tile_colliders.size() == 0) return;
    std::unordered_set<const TileColliders::ChunkCollider*> needed;
    for (const SimEntity* body : store.all(MoveType::dynamic))
        for (const TileColliders::ChunkCollider* collider : store.tile_colliders.near(step_bounds_of(store, *body)))
            needed.insert(collider);
    for (TileColliders::ChunkCollider* collider : store.tile_colliders.all()) {
        if (collider->body == BodyId::none || needed.contains(collider)) continue;
        store.physics->remove(std::exchange(collider->body, BodyId::none));
    }
}

void create_bodies(EntityStore& store) {
    create_tile_bodies(store);
    for (const EntityId id : store.pending_bodies) {
        SimEntity* const entity = store.find(id);
        if (entity == nullptr || entity->body != BodyId::none || entity->move_type == MoveType::part ||
            !entity->solid())
            continue;
        entity->body = store.physics->add(body_def_of(*entity));
    }
    store.pending_bodies.clear();
    store.physics->commit();
}

// The physics would push them out by the shortest way, even if that leads through the floor.
void depenetrate_bodies(EntityStore& store) {
    for (const EntityId id : store.physics->take_embedded()) {
        SimEntity* const body = store.find(id);
        if (body == nullptr || !body->dynamic) continue;
        OverlapState& overlap_state = store.edit_body(*body).overlap_state;
        if (overlap_state == OverlapState::clear) overlap_state = OverlapState::unchecked;
    }
    // Searches take time, so the rest wait for a later tick.
    constexpr int searches_per_tick = 32;
    constexpr int cost_of_failure = 16;
    int searches = searches_per_tick;
    const bool retrying = store.tick % (retry_seconds * store.tick_rate) == 0;
    for (SimEntity* body : store.active_bodies()) {
        OverlapState& overlap_state = store.edit_body(*body).overlap_state;
        if (overlap_state == OverlapState::clear || (overlap_state == OverlapState::trapped && !retrying)) continue;
        if (!is_embedded(*store.physics, *body)) {
            overlap_state = OverlapState::clear;
        } else if (searches > 0) {
            overlap_state = depenetrate_body(store, *body) ? OverlapState::clear : OverlapState::trapped;
            searches -= overlap_state == OverlapState::clear ? 1 : cost_of_failure;
        }
    }
}

// Each kinematic body repeats the move that its entity has just made.
void sync_kinematic_bodies(EntityStore& store) {
    for (const MoveType move_type : {MoveType::kinematic, MoveType::remote}) {
        for (const SimEntity* entity : store.all(move_type)) {
            if (entity->body == BodyId::none) continue;
            store.physics->set_pose(entity->body, entity->previous_pose);
            store.physics->set_velocity(entity->body, entity->velocity, entity->spin);
        }
    }
}

}  // namespace

void PhysicsDriver::create_physics(EntityStore& store) {
    store.physics.reset();
    store.pending_bodies.clear();
    for (const MoveType move_type : move_types_with_bodies) {
        for (SimEntity* entity : store.all(move_type)) {
            entity->body = BodyId::none;
            if (entity->solid()) store.pending_bodies.push_back(entity->id);
        }
    }
    for (TileColliders::ChunkCollider* collider : store.tile_colliders.all()) collider->body = BodyId::none;
    store.tile_bodies_pending = true;

    contact_capacity_ =
        std::min(std::max(contact_capacity_, min_capacity + 4 * store.all(MoveType::dynamic).size()), max_contacts);
    const std::size_t bodies = min_capacity + 2 * (store.pending_bodies.size() + store.tile_colliders.size());
    store.physics = make_physics_(store.gravity, {bodies, contact_capacity_});
}

void PhysicsDriver::step(EntityStore& store) {
    if (store.tick % (eviction_seconds * store.tick_rate) == 0) evict_tile_bodies(store);
    if (store.all(MoveType::dynamic).empty()) {
        store.physics.reset();
        return;
    }
    const std::size_t new_bodies = store.pending_bodies.size() + store.tile_colliders.size();
    if (!store.physics || store.physics->spare_bodies() < new_bodies) create_physics(store);
    create_bodies(store);
    sync_kinematic_bodies(store);
    store.physics->set_joints(start_joints(store));
    depenetrate_bodies(store);

    const bool complete = step_dynamic_bodies(store, impacts_);
    sweep_platforms(store);
    if (!complete) ++overflows_;
    if ((!complete || 2 * store.physics->contact_count() > contact_capacity_) && contact_capacity_ < max_contacts) {
        contact_capacity_ *= complete ? 2 : 4;
        store.physics.reset();
    }
}

}  // namespace helipad::sim
