#include "server/sim/world_state.hpp"

#include <limits>

#include "server/sim/bodies.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/hands.hpp"
#include "server/sim/platforms.hpp"
#include "server/sim/seats.hpp"

namespace helipad::sim {

void WorldState::step() {
    if (hooks != nullptr) hooks->before_step();
    flush_tiles();
    moves.start(scene);
    moves.drive_platforms(scene);  // first, so that everything that rides them sees this tick's move
    scene.move_rovers();
    facings.turn(scene, Facings::Stage::early);
    dynamics.step(scene);
    move_characters(scene);
    facings.turn(scene, Facings::Stage::late);
    if (hooks != nullptr) collisions.detect(scene, probe, *hooks);
    const std::size_t old_events = events.size();
    mob_hits.detect(scene, events);
    for (const EntityId lost : homes.recall(scene)) remove(*scene.find(lost));
    follow_hands(scene);
    scene.terrain.end_edits();
    for (Spawner& spawner : spawners) run_spawner(spawner);
    tile_sensors.sense(scene, events);
    tell_touches(std::span(events).subspan(old_events));
    ++scene.tick;
}

// Changes of seat are told as they happen.
void WorldState::tell_touches(std::span<const Event> fresh) const {
    if (hooks == nullptr) return;
    for (const Event& event : fresh) {
        if (const auto* hit = std::get_if<MobHit>(&event)) tell(*hit);
        if (const auto* crossing = std::get_if<TileCrossing>(&event)) tell(*crossing);
    }
}

WorldState::WorldState(WorldDef world, Tick first_tick)
    : def(std::move(world)),
      scene(def.tick_rate, def.gravity, def.character, first_tick),
      homes(def.kill_height, def.world_radius),
      tile_sensors(def.tile_layers),
      epoch(first_tick) {
    for (const TileLayer& layer : def.tile_layers)
        for (const auto& [chunk, cells] : layer.chunks) scene.update_chunk(layer, chunk);
    for (const EntityDef& entity : def.templates) templates.emplace(entity.name, std::make_shared<EntityDef>(entity));
    for (std::size_t number = 0; number < def.paths.size(); ++number)
        path_numbers.emplace(def.paths[number]->name, number);
    for (const SpawnerDef& spawner : def.spawners) {
        spawners.emplace_back(spawner, def.seed, static_cast<std::uint32_t>(spawners.size()), first_tick);
    }
}

// A parent or a facing's source may be defined after what names it.
void WorldState::add_defined_entities() {
    const std::uint32_t first_id = last_id + 1;
    for (std::uint32_t index = 0; index < def.entities.size(); ++index) {
        const EntityDef& entity = def.entities[index];
        const EntityId id = new_id();
        names.emplace(entity.name, id);
        if (entity.parent.empty()) add_entity(id, def.entities.share(index), defined_motion(entity));
    }
    for (std::uint32_t index = 0; index < def.entities.size(); ++index) {
        const EntityDef& entity = def.entities[index];
        if (entity.parent.empty()) continue;
        scene.add_part(static_cast<EntityId>(first_id + index), def.entities.share(index), *find(entity.parent));
    }
    for (const Entity* entity : scene.entities()) enrol(*scene.find(entity->id));
}

Motion WorldState::defined_motion(const EntityDef& entity) const {
    return {keeps_phase(entity) ? epoch : scene.tick,
            entity.pose,
            entity.velocity,
            entity.spin,
            entity.follow,
            entity.track};
}

Node& WorldState::add_entity(EntityId id, std::shared_ptr<const EntityDef> entity, const Motion& motion) {
    if (!is_loose(entity->kind)) {
        return add_ruled(scene, id, std::move(entity), motion, std::max(motion.since, scene.tick));
    }
    Node& body = scene.add(id, std::move(entity), Role::loose, motion.start);
    set_body_velocity(scene, body, nullptr, at_most(motion.velocity, max_speed), at_most(motion.spin, max_spin));
    return body;
}

void WorldState::enrol(const Node& node, bool expendable) {
    homes.add(node, expendable);
    tile_sensors.add(node);
    collisions.add(node);
    if (const auto& facing = node.def->face_movement; facing && node.role != Role::part) {
        if (const Node* source = facing->source.empty() ? &node : find(facing->source)) facings.add(node, *source);
    }
    tell(Appeared{node.id});
}

void WorldState::run_spawner(Spawner& spawner) {
    while (const std::optional<EntityId> expired = spawner.take_expired(scene))
        if (Node* node = scene.find(*expired)) remove(*node);
    std::uint64_t due = spawner.take_due(scene);
    while (due > 0 && spawn(spawner)) --due;
}

std::optional<EntityId> WorldState::spawn(Spawner& spawner) {
    if (!has_room_beside_players()) return std::nullopt;
    const Node& node = add_entity(new_id(), spawner.entity(), spawner.launch(scene));
    enrol(node);
    spawner.adopt(scene, node.id);
    return node.id;
}

void WorldState::remove(Node& node) {
    if (node.role == Role::held) let_go(*scene.find(node.carrier));
    const auto clear_out = [&](const Node& piece) {
        for (const EntityId id : std::vector(piece.sitters)) {
            if (Node* sitter = scene.find(id)) {
                report_seat(*sitter, false);
                step_out(scene, *sitter);
            }
        }
        if (hooks != nullptr) tell(Vanished{piece.id, piece.def});
    };
    for (const Node* part : node.pieces) clear_out(*part);
    clear_out(node);
    scene.release_riders(node);
    recipes.erase(node.id);
    moves.cancel(node.id);
    scene.remove(node);
}

bool WorldState::discard(EntityId entity) {
    Node* const node = scene.find(entity);
    if (node == nullptr || node->walker) return false;
    forget_name(*node);
    for (const Node* part : node->pieces) forget_name(*part);
    remove(*node);
    return true;
}

void WorldState::forget_name(const Node& node) {
    const auto [first, last] = names.equal_range(node.def->name);
    const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second == node.id; });
    if (found != last) names.erase(found);
}

void WorldState::place(EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    Node* const node = scene.find(entity);
    if (node == nullptr || node->role == Role::part) return;
    if (node->seat) {
        report_seat(*node, false);
        leave_seat(scene, *node);
    }
    if (node->role == Role::held) let_go(*scene.find(node->carrier));
    moves.cancel(entity);
    put_at(scene, *node, {within_floats(position), rotation ? normalized(*rotation) : node->pose.rotation}, scene.tick);
    homes.disturb(entity);
}

void WorldState::let_go(Node& character) {
    const EntityId item = character.holding;
    if (item == EntityId::none) return;
    if (std::exchange(character.using_item, false)) tell(Used{character.id, item, false});
    put_down(scene, character);
    tell(GripChange{character.id, item, false});
}

void WorldState::flush_tiles() {
    if (stale_chunks.empty()) return;
    for (const auto& [layer, chunk] : std::exchange(stale_chunks, {}))
        scene.update_chunk(def.tile_layers[layer], chunk);
    tile_sensors.index_tiles();
}

void WorldState::report_seat(const Node& character, bool boarded) {
    if (!character.seat) return;
    const SeatChange change{character.id, character.walker->vehicle, *character.seat, boarded};
    events.emplace_back(change);
    tell(change);
}

void WorldState::tell(const Happening& happening) const {
    if (hooks != nullptr) hooks->hear(happening);
}

void WorldState::tell_steer(const Node& character) const {
    const Walker& walker = *character.walker;
    if (character.seat == 0U && walker.steer) tell(Steered{character.id, walker.vehicle, *walker.steer});
}

void WorldState::tell_camera(const Node& character) const {
    const Walker& walker = *character.walker;
    if (character.seat == 0U && walker.camera) tell(Looked{character.id, walker.vehicle, *walker.camera});
}

bool WorldState::has_room_beside_players() const {
    const auto players = static_cast<std::size_t>(def.max_players);
    return has_room(players - std::min(players, scene.all(Role::walker).size()));
}

bool WorldState::has_room(std::size_t reserve) const {
    return scene.size() + reserve < max_entities && last_id < std::numeric_limits<std::uint32_t>::max();
}

Node* WorldState::find(std::string_view name) {
    const auto found = names.lower_bound(name);
    return found != names.end() && found->first == name ? scene.find(found->second) : nullptr;
}

Node* WorldState::find_character(EntityId id) {
    Node* const node = scene.find(id);
    return node != nullptr && node->walker ? node : nullptr;
}

Vec3 within_floats(Vec3 position) {
    constexpr double farthest = 1e9;
    for (double* coordinate : {&position.x, &position.y, &position.z})
        *coordinate = std::clamp(*coordinate, -farthest, farthest);
    return position;
}

}  // namespace helipad::sim
