#include "server/sim/world/world_api.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/bodies/joints.hpp"
#include "core/movement/characters/character_movement.hpp"
#include "core/movement/entities/kinematic.hpp"
#include "server/sim/world/world_state.hpp"

namespace helipad::sim {
namespace {

SimEntity* find_dynamic_body(const EntityStore& store, EntityId id) {
    SimEntity* const entity = store.find(id);
    return entity != nullptr && entity->dynamic ? entity : nullptr;
}

bool can_be_moved(const SimEntity* entity) {
    return entity != nullptr && entity->def->kind != EntityKind::solid && whole_of(*entity) == EntityId::none &&
           (entity->move_type == MoveType::fixed || entity->move_type == MoveType::kinematic ||
            entity->move_type == MoveType::dynamic);
}

// The same motion on another path, continuing from its current progress.
Motion motion_on_new_path(const EntityStore& store, const SimEntity& entity, const std::shared_ptr<const Path>& path) {
    Motion motion{store.tick, entity.pose, {}, entity.motion->spin, entity.motion->follow};
    PathFollow& follow = *motion.follow;
    follow.progress = entity.progress.value_or(0);
    if (follow.ping_pong) {
        const double seconds = store.seconds_between(entity.motion->since, store.tick + 1);
        const double next = sample(*entity.motion, seconds).progress.value_or(0);
        const bool returns = next != follow.progress ? next < follow.progress : follow.progress > 0;
        follow.speed = std::abs(follow.speed) * (returns ? -1 : 1);
    }
    follow.path = path;
    return motion;
}

}  // namespace

void WorldApi::set_hooks(Hooks* hooks) {
    state_.hooks = hooks;
}

// ---- Entities ----

std::shared_ptr<const EntityDef> WorldApi::find_template(std::string_view name) const {
    const auto found = state_.templates.find(name);
    return found != state_.templates.end() ? found->second : nullptr;
}

std::optional<EntityId> WorldApi::create(std::shared_ptr<const EntityDef> def, const Pose& pose) {
    if (!state_.has_capacity_beside_players()) return std::nullopt;
    const Motion motion{state_.store.tick,
                        {clamp_position(pose.position), pose.rotation},
                        pose.rotation * def->velocity,
                        pose.rotation * def->spin};
    const SimEntity& entity = state_.add_entity(state_.new_id(), std::move(def), motion);
    state_.register_entity(entity, true);
    return entity.id;
}

void WorldApi::remove(EntityId id) {
    if (read_only) return;
    state_.remove_by_id(id);
}

void WorldApi::place(EntityId id, Vec3 position, std::optional<Quat> rotation) {
    if (read_only) return;
    state_.flush_tiles();
    state_.place(id, position, rotation);
}

void WorldApi::move_to(EntityId id, Vec3 position) {
    if (read_only) return;
    SimEntity* const entity = state_.store.find(id);
    if (!can_be_moved(entity)) return;
    state_.script_moves.request(id).position = clamp_position(position);
    set_velocity(id, {});
    set_spin(id, {});
    state_.respawns.mark_disturbed(id);
}

void WorldApi::finish_moves() {
    for (const EntityId id : state_.script_moves.take_requested()) {
        const std::optional<PendingMove> move = state_.script_moves.find(id);
        if (!move) continue;
        const SimEntity& entity = *state_.store.find(id);
        if (move->position || !entity.motion || !entity.motion->moves())
            state_.place(id, move->position.value_or(entity.pose.position), move->rotation);
    }
}

void WorldApi::turn_to(EntityId id, Quat rotation) {
    if (read_only) return;
    SimEntity* const entity = state_.store.find(id);
    if (can_be_moved(entity)) {
        state_.script_moves.request(id).rotation = rotation;
        set_spin(id, {});
    } else if (entity != nullptr && entity->character_state && !entity->seat) {
        state_.store.set_yaw(*entity, yaw_of(rotation));
    }
}

void WorldApi::follow_path(EntityId id, const PathFollow& follow) {
    if (read_only) return;
    SimEntity* const entity = state_.store.find(id);
    if (!can_be_moved(entity) || entity->dynamic) return;
    state_.script_moves.cancel(id);
    entity->script_driven = false;
    assign_motion(state_.store, *entity, {state_.store.tick, entity->pose, {}, entity->def->spin, follow});
}

EntityId WorldApi::pilot_of(EntityId vehicle) const {
    const SimEntity* const entity = state_.store.find(vehicle);
    if (entity == nullptr) return EntityId::none;
    if (!entity->occupants.empty()) return entity->occupants.front();
    for (const EntityId id : entity->parts) {
        const std::vector<EntityId>& occupants = state_.store.find(id)->occupants;
        if (!occupants.empty() && occupants.front() != EntityId::none) return occupants.front();
    }
    return EntityId::none;
}

EntityId WorldApi::holder_of(EntityId item) const {
    const SimEntity* const entity = state_.store.find(item);
    return entity != nullptr && entity->move_type == MoveType::held ? entity->carrier : EntityId::none;
}

// ---- Parts ----

void WorldApi::set_part_pose(EntityId part, const Pose& pose) {
    SimEntity* const entity = state_.store.find(part);
    if (read_only || entity == nullptr || whole_of(*entity) == EntityId::none || pose == entity->local_pose) return;
    state_.part_moves.set_local_pose(state_.store, *entity,
                                     {clamp_length(pose.position, max_part_offset), pose.rotation});
}

void WorldApi::set_part_enabled(EntityId part, bool enabled) {
    SimEntity* const entity = state_.store.find(part);
    if (read_only || entity == nullptr || whole_of(*entity) == EntityId::none || entity->disabled != enabled) return;
    state_.store.set_disabled(*entity, !enabled);
    ++state_.store.add_remove_count;
}

// ---- Joints ----

std::optional<std::string> WorldApi::create_joint(std::string name, const JointSpec& spec, EntityId a, EntityId b) {
    EntityStore& store = state_.store;
    const SimEntity* const first = store.find(a);
    const SimEntity* const second = store.find(b);
    if (read_only || second == nullptr || (first == nullptr && a != EntityId::none)) return std::nullopt;
    if (store.joints.contains(name)) return "there is a joint named \"" + name + "\" already";
    if (store.joints.size() >= max_joints) return "the world has all the joints that it may";
    if (first != nullptr && first->root == second->root) return "both ends are on one body";
    const auto end_of = [](const SimEntity* entity) {
        return entity != nullptr ? JointEnd{entity->pose, entity->root->pose, entity->root->def->kind} : JointEnd{};
    };
    if (auto error = find_ends_error(end_of(first).body_kind, second->root->def->kind)) return error;
    Joint joint = make_joint(spec, end_of(first), end_of(second));
    if (first != nullptr) joint.a = first->root->id;
    joint.b = second->root->id;
    if (joint.a != a) joint.part_a = a;
    if (joint.b != b) joint.part_b = b;
    store.add_joint(std::move(name), joint);
    return std::nullopt;
}

void WorldApi::remove_joint(std::string_view name) {
    if (!read_only) state_.store.remove_joint(name);
}

Joint* WorldApi::edit_joint(std::string_view name) {
    const auto found = state_.store.joints.find(name);
    return !read_only && found != state_.store.joints.end() ? &found->second : nullptr;
}

double WorldApi::joint_position(const Joint& joint) const {
    return position_of(state_.store, joint);
}

// ---- Crates and helicopters ----

void WorldApi::add_impulse(EntityId body, Vec3 impulse, Vec3 angular_impulse) {
    if (read_only) return;
    if (SimEntity* entity = find_dynamic_body(state_.store, body))
        apply_impulse(state_.store, *entity, impulse, angular_impulse);
}

void WorldApi::set_velocity(EntityId body, Vec3 velocity) {
    if (read_only) return;
    if (SimEntity* entity = find_dynamic_body(state_.store, body))
        state_.store.set_velocity(*entity, clamp_length(velocity, max_speed));
}

void WorldApi::set_spin(EntityId body, Vec3 spin) {
    if (read_only) return;
    if (SimEntity* entity = find_dynamic_body(state_.store, body))
        state_.store.set_spin(*entity, clamp_length(spin, max_spin));
}

void WorldApi::wake(EntityId body) {
    if (SimEntity* entity = find_dynamic_body(state_.store, body)) state_.store.edit_body(*entity);
}

void WorldApi::set_weightless(EntityId body, bool weightless) {
    if (read_only) return;
    SimEntity* const entity = state_.store.find(body);
    if (entity != nullptr && std::exchange(entity->weightless, weightless) != weightless)
        state_.store.recreate_body(*entity);
}

bool WorldApi::is_weightless(EntityId body) const {
    const SimEntity* const entity = state_.store.find(body);
    return entity != nullptr && entity->weightless;
}

// ---- Characters ----

std::vector<EntityId> WorldApi::characters(bool bots) const {
    std::vector<EntityId> ids;
    for (const SimEntity* character : state_.store.all(MoveType::character))
        if (character->def->bot == bots) ids.push_back(character->id);
    return ids;
}

std::optional<EntityId> WorldApi::create_bot(std::string name, std::string data, const SpawnPoint& point) {
    if (!state_.has_capacity_beside_players()) return std::nullopt;
    state_.flush_tiles();
    EntityDef bot{.name = std::move(name), .data = std::move(data), .bot = true};
    return state_.add_character(std::move(bot), {clamp_position(point.position), point.yaw}).id;
}

std::vector<EntityId> WorldApi::triggers_around(EntityId id) const {
    return state_.triggers.around(id);
}

void WorldApi::respawn(EntityId character) {
    if (state_.find_character(character) == nullptr) return;
    const Pose respawn_point = state_.respawns.start_of(character).value_or(Pose{});
    place(character, respawn_point.position, respawn_point.rotation);
}

void WorldApi::add_character_velocity(EntityId character, Vec3 velocity) {
    SimEntity* const entity = state_.find_character(character);
    if (!read_only && entity != nullptr && !entity->seat) add_momentum(state_.store, *entity, velocity);
}

MovementEffects* WorldApi::effects_of(EntityId character) {
    SimEntity* const entity = state_.find_character(character);
    return !read_only && entity != nullptr ? &entity->effects : nullptr;
}

std::optional<Quat> WorldApi::camera_of(EntityId character) const {
    const SimEntity* const entity = state_.find_character(character);
    if (entity == nullptr) return std::nullopt;
    const CharacterState& controls = *entity->character_state;
    return controls.buttons.pressed != 0 ? controls.buttons.aim : controls.camera;
}

std::pair<EntityId, bool> WorldApi::held_item_of(EntityId character) const {
    const SimEntity* const entity = state_.find_character(character);
    return entity != nullptr ? std::pair(entity->holding, entity->using_item) : std::pair(EntityId::none, false);
}

void WorldApi::set_controller_field(EntityId id, std::size_t field, double value) {
    const SimEntity* const entity = state_.store.find(id);
    if (!read_only && entity != nullptr && entity->controller) entity->controller->state.at(field) = value;
}

// ---- Queries ----

void WorldApi::keep_history() {
    state_.keep_history();
}

std::vector<EntityId> WorldApi::characters_near(Vec3 centre, double radius, EntityId viewer) {
    const std::optional<SeenWorld> seen = state_.seen_by(viewer, centre);
    return state_.query.characters_near(seen ? centre + seen->own_offset : centre, radius, seen ? &*seen : nullptr);
}

std::vector<EntityId> WorldApi::entities_near(Vec3 centre, double radius) {
    std::vector<EntityId> ids;
    for (const SimEntity* entity : state_.query.entities_near(centre, radius)) ids.push_back(entity->id);
    return ids;
}

std::vector<const Entity*> WorldApi::within_reach_of(EntityId character) {
    const SimEntity* const entity = state_.find_character(character);
    if (entity == nullptr) return {};
    const auto has_script = [](const SimEntity& candidate) {
        return candidate.def->script || candidate.root->def->script || candidate.attached_to != EntityId::none;
    };
    const std::vector<SimEntity*> near = state_.query.within_reach_of(*entity, has_script);
    return {near.begin(), near.end()};
}

std::vector<EntityId> WorldApi::overlaps_of(EntityId id) {
    state_.flush_tiles();
    const SimEntity* const entity = state_.store.find(id);
    if (entity == nullptr) return {};
    std::vector<EntityId> others = state_.query.overlaps_of(*entity);
    for (const EntityId part : entity->parts)
        if (state_.store.find(part)->attached_to == id)
            std::ranges::copy(overlaps_of(part), std::back_inserter(others));
    return others;
}

std::vector<RayHit> WorldApi::cast_ray(RayQuery ray, EntityId viewer) {
    state_.flush_tiles();
    const std::optional<SeenWorld> seen = state_.seen_by(viewer, ray.origin);
    if (!seen) return state_.query.cast_ray(ray);
    ray.origin += seen->own_offset;
    std::vector<RayHit> hits = state_.query.cast_ray(ray, &*seen);
    // A point on the player's own deck, or on one of its riders, goes back to where that deck is now.
    for (RayHit& hit : hits) {
        const SimEntity* const entity = state_.store.find(hit.entity);
        if (entity != nullptr && (entity->root->id == seen->own_deck || entity->root->carrier == seen->own_deck))
            hit.point = hit.point - seen->own_offset;
    }
    return hits;
}

std::uint64_t WorldApi::take_query_cost() {
    return state_.query.take_cost();
}

// ---- Paths, tiles and spawners ----

std::shared_ptr<const Path> WorldApi::find_path(std::string_view name) const {
    const auto found = state_.path_numbers.find(name);
    return found != state_.path_numbers.end() ? state_.def.paths[found->second] : nullptr;
}

void WorldApi::replace_path(const std::shared_ptr<const Path>& path) {
    if (read_only) return;
    const std::size_t number = state_.path_numbers.at(path->name);
    const std::shared_ptr<const Path> old = std::exchange(state_.def.paths[number], path);
    state_.terrain_changes.paths.insert(number);
    state_.replaced_paths.insert(number);
    for (SpawnerDef& spawner : state_.def.spawners)
        if (spawner.path == old) spawner.path = path;
    for (const Entity* entity : state_.store.entities()) {
        if (!entity->motion || !entity->motion->follow || entity->motion->follow->path != old) continue;
        SimEntity& follower = *state_.store.find(entity->id);
        assign_motion(state_.store, follower, motion_on_new_path(state_.store, follower, path));
    }
}

bool WorldApi::set_tile(const TileLayer& layer, Cell cell, TileIndex tile) {
    if (read_only) return true;
    const auto number = static_cast<std::size_t>(&layer - state_.def.tile_layers.data());
    if (layer.at(cell) == (tile != 0 ? &layer.tiles[tile - 1U] : nullptr)) return true;
    const TerrainChanges::LayerChunk chunk{number, chunk_of(cell)};
    if (!layer.chunks.contains(chunk.second) && !state_.added_chunks.contains(chunk)) {
        if (state_.added_chunks.size() >= max_added_chunks) return false;
        state_.added_chunks.insert(chunk);
    }
    if (const auto [unedited, first] = state_.unedited_chunks.try_emplace(chunk); first) {
        if (const auto found = layer.chunks.find(chunk.second); found != layer.chunks.end())
            unedited->second = found->second;
    }
    state_.store.tile_colliders.begin_edit(layer, chunk.second);
    state_.def.tile_layers[number].set(cell, tile);
    state_.tile_edit_hash(number, cell, tile);
    state_.stale_chunks.insert(chunk);
    state_.terrain_changes.chunks.insert(chunk);
    return true;
}

bool WorldApi::is_running(std::size_t spawner) const {
    return state_.spawners[spawner].running;
}

void WorldApi::set_running(std::size_t spawner, bool running) {
    if (read_only) return;
    state_.spawners[spawner].running = running;
}

void WorldApi::set_interval(std::size_t spawner, double seconds) {
    if (read_only) return;
    state_.spawners[spawner].restart_timer(state_.store);
    state_.def.spawners[spawner].interval = seconds;
}

std::optional<EntityId> WorldApi::spawn(std::size_t spawner) {
    if (read_only) return std::nullopt;
    return state_.spawn(state_.spawners[spawner]);
}

std::vector<EntityId> WorldApi::spawned_by(std::size_t spawner) {
    return state_.spawners[spawner].alive(state_.store);
}

}  // namespace helipad::sim
