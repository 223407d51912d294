#include "server/sim/controls.hpp"

#include "server/sim/bodies.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/platforms.hpp"
#include "server/sim/world_state.hpp"

namespace helipad::sim {
namespace {

Node* loose_body(const Scene& scene, EntityId id) {
    Node* const node = scene.find(id);
    return node != nullptr && node->loose ? node : nullptr;
}

bool can_be_moved(const Node* node) {
    return node != nullptr && node->def->kind != Kind::solid &&
           (node->role == Role::fixed || node->role == Role::driven || node->role == Role::loose);
}

// The same rule on another path, from where it has got to.
Motion rerouted(const Scene& scene, const Node& node, const std::shared_ptr<const Path>& path) {
    Motion motion{scene.tick, node.pose, {}, node.motion->spin, node.motion->follow};
    Follow& follow = *motion.follow;
    follow.progress = node.progress.value_or(0);
    if (follow.ping_pong) {
        const double seconds = scene.seconds_between(node.motion->since, scene.tick + 1);
        const double next = sample(*node.motion, seconds).progress.value_or(0);
        const bool returns = next != follow.progress ? next < follow.progress : follow.progress > 0;
        follow.speed = std::abs(follow.speed) * (returns ? -1 : 1);
    }
    follow.path = path;
    return motion;
}

}  // namespace

void Controls::set_hooks(Hooks* hooks) {
    state_.hooks = hooks;
}

// ---- Entities ----

std::shared_ptr<const EntityDef> Controls::find_template(std::string_view name) const {
    const auto found = state_.templates.find(name);
    return found != state_.templates.end() ? found->second : nullptr;
}

std::optional<EntityId> Controls::create(std::shared_ptr<const EntityDef> def, const Pose& pose) {
    if (!state_.has_room_beside_players()) return std::nullopt;
    const Motion motion{state_.scene.tick,
                        {within_floats(pose.position), pose.rotation},
                        pose.rotation * def->velocity,
                        pose.rotation * def->spin};
    const Node& node = state_.add_entity(state_.new_id(), std::move(def), motion);
    state_.enrol(node, true);
    return node.id;
}

void Controls::remove(EntityId entity) {
    if (frozen) return;
    state_.discard(entity);
}

void Controls::place(EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    if (frozen) return;
    state_.flush_tiles();
    state_.place(entity, position, rotation);
}

void Controls::move_to(EntityId entity, Vec3 position) {
    if (frozen) return;
    Node* const node = state_.scene.find(entity);
    if (!can_be_moved(node)) return;
    state_.moves.request(entity).position = within_floats(position);
    set_velocity(entity, {});
    set_spin(entity, {});
    state_.homes.disturb(entity);
}

void Controls::finish_moves() {
    for (const EntityId id : state_.moves.take_requested()) {
        const std::optional<Move> move = state_.moves.find(id);
        if (!move) continue;
        const Node& node = *state_.scene.find(id);
        if (move->position || !node.motion || !node.motion->moves())
            state_.place(id, move->position.value_or(node.pose.position), move->rotation);
    }
}

void Controls::turn_to(EntityId entity, Quat rotation) {
    if (frozen) return;
    Node* const node = state_.scene.find(entity);
    if (can_be_moved(node)) {
        state_.moves.request(entity).rotation = rotation;
        set_spin(entity, {});
    } else if (node != nullptr && node->walker && !node->seat) {
        state_.scene.set_yaw(*node, yaw_of(rotation));
    }
}

void Controls::follow(EntityId entity, const Follow& follow) {
    if (frozen) return;
    Node* const node = state_.scene.find(entity);
    if (!can_be_moved(node) || node->loose) return;
    state_.moves.cancel(entity);
    node->guided = false;
    take_rule(state_.scene, *node, {state_.scene.tick, node->pose, {}, node->def->spin, follow});
}

EntityId Controls::pilot_of(EntityId vehicle) const {
    const Node* const node = state_.scene.find(vehicle);
    if (node == nullptr) return EntityId::none;
    if (!node->sitters.empty()) return node->sitters.front();
    for (const Node* part : node->pieces)
        if (!part->sitters.empty() && part->sitters.front() != EntityId::none) return part->sitters.front();
    return EntityId::none;
}

EntityId Controls::holder_of(EntityId item) const {
    const Node* const node = state_.scene.find(item);
    return node != nullptr && node->role == Role::held ? node->carrier : EntityId::none;
}

// ---- Crates and helicopters ----

void Controls::push(EntityId body, Vec3 impulse, Vec3 angular_impulse) {
    if (frozen) return;
    if (Node* node = loose_body(state_.scene, body)) urge(state_.scene, *node, impulse, angular_impulse);
}

void Controls::set_velocity(EntityId body, Vec3 velocity) {
    if (frozen) return;
    if (Node* node = loose_body(state_.scene, body)) state_.scene.set_velocity(*node, at_most(velocity, max_speed));
}

void Controls::set_spin(EntityId body, Vec3 spin) {
    if (frozen) return;
    if (Node* node = loose_body(state_.scene, body)) state_.scene.set_spin(*node, at_most(spin, max_spin));
}

void Controls::wake(EntityId body) {
    if (Node* node = loose_body(state_.scene, body)) state_.scene.edit_body(*node);
}

void Controls::set_weightless(EntityId body, bool weightless) {
    if (frozen) return;
    Node* const node = state_.scene.find(body);
    if (node != nullptr && std::exchange(node->weightless, weightless) != weightless) state_.scene.renew_body(*node);
}

bool Controls::is_weightless(EntityId body) const {
    const Node* const node = state_.scene.find(body);
    return node != nullptr && node->weightless;
}

// ---- Characters ----

std::vector<EntityId> Controls::characters() const {
    std::vector<EntityId> ids;
    for (const Node* character : state_.scene.all(Role::walker)) ids.push_back(character->id);
    return ids;
}

EntityId Controls::oldest_character() const {
    const auto all = state_.scene.all(Role::walker);
    return all.empty() ? EntityId::none : all.front()->id;
}

void Controls::respawn(EntityId character) {
    if (state_.find_character(character) == nullptr) return;
    const Pose home = state_.homes.start_of(character).value_or(Pose{});
    place(character, home.position, home.rotation);
}

void Controls::fling(EntityId character, Vec3 velocity) {
    Node* const node = state_.find_character(character);
    if (node != nullptr && !node->seat) add_momentum(state_.scene, *node, velocity);
}

Effects* Controls::effects_of(EntityId character) {
    Node* const node = state_.find_character(character);
    return node != nullptr ? &node->effects : nullptr;
}

std::optional<Quat> Controls::camera_of(EntityId character) const {
    const Node* const node = state_.find_character(character);
    return node != nullptr ? node->walker->camera : std::nullopt;
}

std::pair<EntityId, bool> Controls::hand_of(EntityId character) const {
    const Node* const node = state_.find_character(character);
    return node != nullptr ? std::pair(node->holding, node->using_item) : std::pair(EntityId::none, false);
}

// ---- Queries ----

std::vector<EntityId> Controls::characters_near(Vec3 centre, double radius) {
    return state_.probe.characters_near(centre, radius);
}

std::vector<EntityId> Controls::things_near(Vec3 centre, double radius) {
    std::vector<EntityId> ids;
    for (const Node* node : state_.probe.things_near(centre, radius)) ids.push_back(node->id);
    return ids;
}

std::vector<const Entity*> Controls::within_reach_of(EntityId character) {
    const Node* const node = state_.find_character(character);
    if (node == nullptr) return {};
    const auto has_script = [](const Node& thing) { return thing.def->script || thing.whole->def->script; };
    const std::vector<Node*> near = state_.probe.within_reach_of(*node, has_script);
    return {near.begin(), near.end()};
}

std::vector<EntityId> Controls::overlaps_of(EntityId entity) {
    state_.flush_tiles();
    const Node* const node = state_.scene.find(entity);
    return node != nullptr ? state_.probe.overlaps_of(*node) : std::vector<EntityId>{};
}

std::vector<RayHit> Controls::cast_ray(Vec3 origin, Vec3 direction, double reach, bool all) {
    state_.flush_tiles();
    return state_.probe.cast_ray(origin, direction, reach, all);
}

std::uint64_t Controls::take_effort() {
    return state_.probe.take_effort();
}

// ---- Paths, tiles and spawners ----

std::shared_ptr<const Path> Controls::find_path(std::string_view name) const {
    const auto found = state_.path_numbers.find(name);
    return found != state_.path_numbers.end() ? state_.def.paths[found->second] : nullptr;
}

void Controls::replace_path(const std::shared_ptr<const Path>& path) {
    if (frozen) return;
    const std::size_t number = state_.path_numbers.at(path->name);
    const std::shared_ptr<const Path> old = std::exchange(state_.def.paths[number], path);
    state_.terrain_changes.paths.insert(number);
    state_.replaced_paths.insert(number);
    for (SpawnerDef& spawner : state_.def.spawners)
        if (spawner.path == old) spawner.path = path;
    for (const Entity* entity : state_.scene.entities()) {
        if (!entity->motion || !entity->motion->follow || entity->motion->follow->path != old) continue;
        Node& node = *state_.scene.find(entity->id);
        take_rule(state_.scene, node, rerouted(state_.scene, node, path));
    }
}

bool Controls::set_tile(const TileLayer& layer, Cell cell, TileIndex tile) {
    if (frozen) return true;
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
    state_.scene.terrain.begin_edit(layer, chunk.second);
    state_.def.tile_layers[number].set(cell, tile);
    state_.tile_edits(number, cell, tile);
    state_.stale_chunks.insert(chunk);
    state_.terrain_changes.chunks.insert(chunk);
    return true;
}

bool Controls::is_running(std::size_t spawner) const {
    return state_.spawners[spawner].running;
}

void Controls::set_running(std::size_t spawner, bool running) {
    if (frozen) return;
    state_.spawners[spawner].running = running;
}

void Controls::set_interval(std::size_t spawner, double seconds) {
    if (frozen) return;
    state_.spawners[spawner].count_from_now(state_.scene);
    state_.def.spawners[spawner].interval = seconds;
}

std::optional<EntityId> Controls::spawn(std::size_t spawner) {
    if (frozen) return std::nullopt;
    return state_.spawn(state_.spawners[spawner]);
}

std::vector<EntityId> Controls::spawned_by(std::size_t spawner) {
    return state_.spawners[spawner].alive(state_.scene);
}

}  // namespace helipad::sim
