#include "core/movement/entities/entity_store.hpp"

#include <limits>

namespace helipad::sim {
namespace {

constexpr std::array moving_types{MoveType::kinematic, MoveType::dynamic, MoveType::remote};

// Gives write access to the fields that SimEntity shows as read-only.
Entity& writable(SimEntity& entity) {
    return entity;
}

void set_velocities(SimEntity& entity, const Velocities& velocities) {
    writable(entity).velocity = velocities.velocity;
    writable(entity).spin = velocities.spin;
}

void follow_parent(SimEntity& part, const SimEntity& parent) {
    writable(part).pose = parent.pose * part.local_pose;
    part.bounds = bounds_of(part.def->shape, part.pose);
    part.own_velocity = parent.velocity_at(part.pose.position);
    set_velocities(part, {part.own_velocity, parent.spin});
}

bool can_be_ridden(const SimEntity& entity) {
    return entity.touchable() || std::ranges::any_of(entity.children, &SimEntity::touchable);
}

}  // namespace

EntityStore::EntityStore(int ticks_per_second, double gravity_y, CharacterDef characters, Tick first_tick)
    : tick_rate(ticks_per_second),
      dt(1.0 / ticks_per_second),
      gravity(gravity_y),
      character(std::move(characters)),
      tick(first_tick) {}

SimEntity& EntityStore::create(EntityId id, std::shared_ptr<const EntityDef> def, MoveType move_type,
                               SimEntity* parent) {
    SimEntity& entity = *by_id_.emplace(id, std::make_unique<SimEntity>()).first->second;
    entity.id = id;
    entity.def = std::move(def);
    entity.occupants.resize(entity.def->seats.size(), EntityId::none);
    if (const auto& controller = entity.def->controller) {
        entity.controller = std::make_shared<ControllerStatus>(
            ControllerStatus{.state = controller->declaration.initial_state(), .height = character.height});
    }
    has_filters_ = has_filters_ || entity.def->filter != CollisionFilter{};
    has_conveyors = has_conveyors || (entity.def->surface && entity.def->surface->velocity != Vec3{});
    if (parent != nullptr) entity.root = parent;
    if (by_id_.size() > lookup_cache_.size()) lookup_cache_.assign(2 * lookup_cache_.size(), nullptr);
    on_added(entity);
    entity.move_type = move_type;
    set_move_type(entity, move_type);
    return entity;
}

SimEntity& EntityStore::add(EntityId id, std::shared_ptr<const EntityDef> def, MoveType move_type, const Pose& pose,
                            const std::optional<Motion>& motion) {
    SimEntity& entity = create(id, std::move(def), move_type, nullptr);
    writable(entity).pose = entity.previous_pose = pose;
    writable(entity).motion = motion;
    on_moved(entity);
    return entity;
}

SimEntity& EntityStore::add_part(EntityId id, std::shared_ptr<const EntityDef> def, SimEntity& parent) {
    resume(parent);
    SimEntity& part = create(id, std::move(def), MoveType::part, &parent);
    part.parent = parent.id;
    part.local_pose = part.def->pose;
    parent.parts.push_back(id);
    parent.children.push_back(&part);
    follow_parent(part, parent);
    parent.bounds = merged(parent.bounds, part.bounds);
    return part;
}

void EntityStore::remove(SimEntity& entity) {
    on_removing(entity);
    for (auto next = joints.begin(); entity.joint_count > 0;) {
        const auto& [name, joint] = *next++;
        if (joint.a == entity.id || joint.b == entity.id) remove_joint(name);
    }
    if (SimEntity* whole = find(entity.attached_to)) std::erase(whole->parts, entity.id);
    const std::vector<SimEntity*> parts = std::exchange(entity.children, {});
    entity.parts.clear();
    for (SimEntity* part : parts) remove(*part);
    if (entity.move_type == MoveType::part) {
        std::erase(entity.root->parts, entity.id);
        std::erase(entity.root->children, &entity);
        on_moved(*entity.root);
    }
    recreate_body(*entity.root);
    invalidate_index(*entity.root);
    erase_by_id(active_bodies_, entity);
    erase_by_id(by_move_type_.at(static_cast<std::size_t>(entity.move_type)), entity);
    const EntityId id = entity.id;
    cache_slot(id) = nullptr;
    by_id_.erase(id);
}

void EntityStore::detach_part(SimEntity& part) {
    SimEntity& whole = *part.root;
    std::erase(whole.children, &part);
    on_part_changed(part);
    part.root = &part;
    part.attached_to = std::exchange(part.parent, EntityId::none);
    part.previous_pose = part.pose;
    part.script_driven = true;
    ++part.revision;
    set_move_type(part, MoveType::kinematic);
    for (const EntityId id : part.occupants)
        if (SimEntity* occupant = find(id)) occupant->carrier = part.id;
}

void EntityStore::set_local_pose(SimEntity& part, const Pose& pose) {
    part.local_pose = pose;
    if (part.move_type != MoveType::part) return;
    ++part.revision;
    on_part_changed(part);
}

void EntityStore::set_disabled(SimEntity& part, bool disabled) {
    if (disabled && part.occupants.empty()) release_riders(part);
    part.disabled = disabled;
    on_part_changed(part);
}

void EntityStore::on_part_changed(SimEntity& part) {
    invalidate_index(*part.root);
    on_moved(*part.root);
    if (!is_sensor(part.def->kind)) recreate_body(*part.root);
}

void EntityStore::add_joint(std::string name, Joint joint) {
    joint.id = ++last_joint_id_;
    count_joint(joint, true);
    joints.emplace(std::move(name), joint);
}

void EntityStore::remove_joint(std::string_view name) {
    const auto found = joints.find(name);
    if (found == joints.end()) return;
    count_joint(found->second, false);
    joints.erase(found);
}

void EntityStore::count_joint(const Joint& joint, bool added) {
    for (SimEntity* end : {find(joint.a), find(joint.b)}) {
        if (end == nullptr) continue;
        added ? ++end->joint_count : --end->joint_count;
        if (end->dynamic) edit_body(*end).touched = true;
    }
}

void EntityStore::set_move_type(SimEntity& entity, MoveType move_type) {
    resume(entity);
    wake(entity);
    invalidate_index(*entity.root);
    erase_by_id(active_bodies_, entity);
    if (move_type == MoveType::dynamic) insert_by_id(active_bodies_, entity);
    erase_by_id(by_move_type_.at(static_cast<std::size_t>(entity.move_type)), entity);
    entity.move_type = move_type;
    insert_by_id(by_move_type_.at(static_cast<std::size_t>(move_type)), entity);
    entity.character_state = move_type == MoveType::character ? std::make_unique<CharacterState>() : nullptr;
    entity.dynamic = move_type == MoveType::dynamic ? std::make_unique<DynamicState>() : nullptr;
    invalidate_index(*entity.root);
    recreate_body(*entity.root);
}

void EntityStore::make_kinematic(SimEntity& entity) {
    resume(entity);
    if (entity.move_type != MoveType::kinematic) set_move_type(entity, MoveType::kinematic);
}

void EntityStore::update_chunk(const TileLayer& layer, Cell chunk) {
    BodyId body = tile_colliders.update(layer, chunk);
    destroy_body(body);
    tile_bodies_pending = true;
}

void EntityStore::remove_layer(const TileLayer& layer) {
    for (BodyId body : tile_colliders.remove(layer)) destroy_body(body);
}

void EntityStore::move(SimEntity& entity, const Pose& pose, const Velocities& velocities) {
    writable(entity).pose = pose;
    set_velocities(entity, velocities);
    on_moved(entity);
}

void EntityStore::on_moved(SimEntity& entity) {
    resume(entity);
    wake(entity);
    entity.bounds = entity.character_state ? bounds_of(capsule_at(entity.pose.position, entity))
                                           : bounds_of(entity.def->shape, entity.pose);
    for (SimEntity* part : entity.children) {
        follow_parent(*part, entity);
        part->teleports = entity.teleports;
        part->teleported_at = entity.teleported_at;
        entity.bounds = merged(entity.bounds, part->bounds);
    }
    if (!moving_stale_ && std::ranges::count(moving_types, entity.move_type) > 0 &&
        moving_index_.update_moving(entity, dt)) {
        ++change_count;
    } else {
        invalidate_index(entity);
    }
}

void EntityStore::teleport(SimEntity& entity, const Pose& pose) {
    const Pose from = inverse(entity.pose);
    writable(entity).pose = pose;
    if (entity.character_state && !entity.seat) set_yaw(entity, yaw_of(pose.rotation));
    entity.previous_pose = entity.pose;
    entity.rotation_before_turn.reset();
    ++entity.teleports;
    entity.teleported_at = tick + 1;
    on_moved(entity);
    if (entity.move_type != MoveType::kinematic) recreate_body(entity);
    if (!can_be_ridden(entity)) return;
    for (const MoveType move_type : {MoveType::dynamic, MoveType::character})
        for (SimEntity* rider : all(move_type))
            if (rider->carrier == entity.id) teleport(*rider, pose * (from * rider->pose));
}

// A capsule's bounds are the same whichever way it faces.
void EntityStore::set_yaw(SimEntity& entity, double yaw) {
    entity.character_state->yaw = yaw;
    writable(entity).pose.rotation = yaw_rotation(yaw);
}

void EntityStore::set_velocity(SimEntity& body, Vec3 velocity) {
    DynamicState& state = edit_body(body);
    state.touched = state.touched || velocity != body.velocity;
    body.own_velocity += velocity - std::exchange(writable(body).velocity, velocity);
}

void EntityStore::set_spin(SimEntity& body, Vec3 spin) {
    DynamicState& state = edit_body(body);
    state.touched = state.touched || spin != body.spin;
    state.own_spin += spin - std::exchange(writable(body).spin, spin);
}

void EntityStore::set_motion(SimEntity& entity, const Motion& motion) {
    resume(entity);
    writable(entity).motion = motion;
    ++entity.revision;
}

void EntityStore::clear_motion(SimEntity& entity) {
    if (!entity.motion) return;
    resume(entity);
    writable(entity).motion.reset();
    entity.progress.reset();
    entity.script_driven = true;
    ++entity.revision;
}

void EntityStore::set_occupant(SimEntity& vehicle, std::uint32_t seat, EntityId occupant) {
    vehicle.occupants.at(seat) = occupant;
    wake(*vehicle.root);
}

void EntityStore::release_riders(const SimEntity& entity) {
    if (!can_be_ridden(entity)) return;
    for (const MoveType move_type : {MoveType::dynamic, MoveType::character}) {
        for (SimEntity* rider : all(move_type)) {
            if (rider->carrier != entity.id) continue;
            rider->carrier = EntityId::none;
            rider->own_velocity = rider->velocity;
            if (rider->dynamic) edit_body(*rider).own_spin = rider->spin;
            if (!rider->character_state) continue;
            rider->stance = Stance::airborne;
            rider->character_state->grace = 0;
            if (character.keep_momentum) rider->character_state->momentum += entity.velocity_at(rider->pose.position);
        }
    }
}

void EntityStore::recreate_body(SimEntity& entity) {
    wake(entity);
    destroy_body(entity.body);
    if (physics && entity.solid()) pending_bodies.push_back(entity.id);
}

void EntityStore::wake(SimEntity& entity) {
    if (!entity.asleep) return;
    entity.asleep = false;
    ++wake_count;
    insert_by_id(active_bodies_, entity);
}

void EntityStore::collect_woken() {
    for (const EntityId id : physics->take_woken())
        if (SimEntity* entity = find(id)) wake(*entity);
}

void EntityStore::prune_active_bodies() {
    std::erase_if(active_bodies_, [](const SimEntity* body) { return body->asleep; });
}

SimEntity* EntityStore::find(EntityId id) const {
    if (id == EntityId::none) return nullptr;
    SimEntity*& entity = cache_slot(id);
    if (entity == nullptr || entity->id != id) {
        const auto found = by_id_.find(id);
        if (found == by_id_.end()) return nullptr;
        entity = found->second.get();
    }
    return entity;
}

void EntityStore::drop_suspended() {
    std::erase_if(by_move_type_.at(static_cast<std::size_t>(MoveType::kinematic)),
                  [](const SimEntity* entity) { return entity->suspended; });
}

void EntityStore::resume(SimEntity& entity) {
    if (!entity.suspended) return;
    entity.suspended = false;
    insert_by_id(by_move_type_.at(static_cast<std::size_t>(MoveType::kinematic)), entity);
    on_resumed(entity);
}

void EntityStore::find_obstacles(const Bounds& region, std::vector<Obstacle>& found) {
    if (std::exchange(fixed_stale_, false)) rebuild_fixed_index();
    if (std::exchange(moving_stale_, false)) rebuild_moving_index();
    found.clear();
    tile_colliders.find(region, found);
    fixed_index_.find(region, found);
    moving_index_.find(region, found);
}

void EntityStore::find_obstacles(const Bounds& region, CollisionFilter filter, std::vector<Obstacle>& found) {
    find_obstacles(region, found);
    if (!has_filters_ && filter == CollisionFilter{}) return;
    std::erase_if(found, [&](const Obstacle& obstacle) { return !collides(filter, filter_of(obstacle)); });
}

std::uint32_t EntityStore::ticks_in(double seconds) const {
    constexpr double most = std::numeric_limits<std::uint32_t>::max();
    return static_cast<std::uint32_t>(std::clamp(std::round(seconds * tick_rate), 0.0, most));
}

void EntityStore::destroy_body(BodyId& body) {
    if (physics && body != BodyId::none) physics->remove(body);
    body = BodyId::none;
}

void EntityStore::invalidate_index(const SimEntity& entity) {
    ++change_count;
    if (entity.move_type != MoveType::character)
        (entity.move_type == MoveType::fixed ? fixed_stale_ : moving_stale_) = true;
}

void EntityStore::rebuild_fixed_index() {
    fixed_index_.clear();
    for (SimEntity* entity : all(MoveType::fixed)) fixed_index_.add(*entity);
    fixed_index_.build();
}

void EntityStore::rebuild_moving_index() {
    moving_index_.clear();
    for (const MoveType move_type : moving_types)
        for_each(all(move_type), [&](SimEntity& entity) { moving_index_.add_moving(entity, dt); });
    moving_index_.build();
}

}  // namespace helipad::sim
