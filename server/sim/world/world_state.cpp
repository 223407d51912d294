#include "server/sim/world/world_state.hpp"

#include <limits>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/characters/character_movement.hpp"
#include "core/movement/characters/seats.hpp"
#include "core/movement/entities/kinematic.hpp"
#include "server/sim/rules/grabbing.hpp"

namespace helipad::sim {

void WorldState::step() {
    if (hooks != nullptr) hooks->before_step();
    flush_tiles();
    timed_disabling.update(store, static_cast<double>(store.tick + 1) / def.tick_rate);
    script_moves.start(store);
    script_moves.move_kinematic_entities(store);  // first, so that everything that rides them sees this tick's move
    part_moves.move_detached(store);
    store.advance_lazy_mobs();
    facing_system.update(store, FacingSystem::Phase::early);
    physics_driver.step(store);
    move_characters(store);
    facing_system.update(store, FacingSystem::Phase::late);
    if (hooks != nullptr) collisions.detect(store, query, *hooks);
    const std::size_t old_events = events.size();
    mob_hits.detect(store, events);
    for (const EntityId lost : respawns.update(store)) remove(*store.find(lost));
    update_held_items(store);
    if (hooks != nullptr) triggers.update(store, query, hooks);
    store.tile_colliders.end_edits();
    for (Spawner& spawner : spawners) run_spawner(spawner);
    tile_sensors.update(store, events);
    notify_hits_and_crossings(std::span(events).subspan(old_events));
    ++store.tick;
    if (history) history->record(store, last_id);
}

void WorldState::keep_history() {
    if (!history) history.emplace(static_cast<Tick>(std::ceil(def.max_rewind * def.tick_rate)), last_id);
}

std::optional<SeenWorld> WorldState::seen_by(EntityId viewer, Vec3 origin) {
    const SimEntity* const character = find_character(viewer);
    if (character == nullptr) return std::nullopt;
    keep_history();
    return history->seen_by(store, *character, character->character_state->buttons.view_delay, origin);
}

// Seat changes are left out, because report_seat() sends them as they happen.
void WorldState::notify_hits_and_crossings(std::span<const WorldEvent> new_events) const {
    if (hooks == nullptr) return;
    for (const WorldEvent& event : new_events) {
        if (const auto* hit = std::get_if<MobHit>(&event)) notify(*hit);
        if (const auto* crossing = std::get_if<TileCrossing>(&event)) notify(*crossing);
    }
}

WorldState::WorldState(WorldDef world, Tick first_tick)
    : def(std::move(world)),
      store(def.tick_rate, def.gravity, def.character, first_tick),
      respawns(def.kill_height, def.world_radius),
      tile_sensors(def.tile_layers),
      epoch(first_tick) {
    store.controllers.configure(def.load_controller, def.buttons);
    for (const TileLayer& layer : def.tile_layers)
        for (const auto& [chunk, cells] : layer.chunks) store.update_chunk(layer, chunk);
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
        store.add_part(static_cast<EntityId>(first_id + index), def.entities.share(index), *find(entity.parent));
    }
    for (const Entity* entity : store.entities()) register_entity(*store.find(entity->id));
    const auto id_of = [&](const std::string& name) { return name.empty() ? EntityId::none : find(name)->id; };
    for (auto [name, a, b, joint, part_a, part_b] : def.joints) {
        std::tie(joint.a, joint.b) = std::pair(id_of(a), id_of(b));
        std::tie(joint.part_a, joint.part_b) = std::pair(id_of(part_a), id_of(part_b));
        store.add_joint(std::move(name), joint);
    }
}

Motion WorldState::defined_motion(const EntityDef& entity) const {
    return motion_of(entity, keeps_phase(entity) ? epoch : store.tick);
}

SimEntity& WorldState::add_entity(EntityId id, std::shared_ptr<const EntityDef> entity, const Motion& motion) {
    if (!is_dynamic(entity->kind)) {
        return add_with_motion(store, id, std::move(entity), motion, std::max(motion.since, store.tick));
    }
    SimEntity& body = store.add(id, std::move(entity), MoveType::dynamic, motion.start);
    set_body_velocity(store, body, nullptr, clamp_length(motion.velocity, max_speed),
                      clamp_length(motion.spin, max_spin));
    return body;
}

SimEntity& WorldState::add_character(EntityDef character, const SpawnPoint& point) {
    SimEntity& entity = create_character(store, new_id(), std::move(character));
    spawn_character(store, entity, point.position, point.yaw);
    names.emplace(entity.def->name, entity.id);
    register_entity(entity);
    return entity;
}

void WorldState::remove_character(SimEntity& character) {
    report_seat(character, false);
    leave_seat(store, character);
    release_item(character);
    triggers.remove(character.id, hooks);
    forget_name(character);
    notify(EntityRemoved{character.id, character.def});
    store.remove(character);
}

void WorldState::register_entity(const SimEntity& entity, bool remove_when_lost) {
    triggers.add(entity);
    timed_disabling.add(entity);
    respawns.add(entity, remove_when_lost);
    tile_sensors.add(entity);
    collisions.add(entity);
    if (const auto& facing = entity.def->face_movement; facing && entity.move_type != MoveType::part) {
        if (const SimEntity* source = facing->source.empty() ? &entity : find(facing->source))
            facing_system.add(entity, *source);
    }
    notify(EntityAdded{entity.id});
}

void WorldState::run_spawner(Spawner& spawner) {
    while (const std::optional<EntityId> expired = spawner.take_expired(store))
        if (SimEntity* entity = store.find(*expired)) remove(*entity);
    std::uint64_t due = spawner.take_due(store);
    while (due > 0 && spawn(spawner)) --due;
}

std::optional<EntityId> WorldState::spawn(Spawner& spawner) {
    if (!has_capacity_beside_players()) return std::nullopt;
    const SimEntity& entity = add_entity(new_id(), spawner.entity(), spawner.next_motion(store));
    register_entity(entity);
    spawner.track(store, entity.id);
    return entity.id;
}

void WorldState::remove(SimEntity& entity) {
    if (entity.move_type == MoveType::held) release_item(*store.find(entity.carrier));
    for (const EntityId id : std::vector(entity.parts))
        if (store.find(id)->attached_to != EntityId::none) remove_by_id(id);
    const auto evict_and_notify = [&](const SimEntity& piece) {
        for (const EntityId id : std::vector(piece.occupants)) {
            if (SimEntity* occupant = store.find(id)) {
                report_seat(*occupant, false);
                exit_vehicle(store, *occupant);
            }
        }
        triggers.remove(piece.id, hooks);
        if (hooks != nullptr) notify(EntityRemoved{piece.id, piece.def});
    };
    for (const SimEntity* part : entity.children) evict_and_notify(*part);
    evict_and_notify(entity);
    store.release_riders(entity);
    recipes.erase(entity.id);
    script_moves.cancel(entity.id);
    store.remove(entity);
}

bool WorldState::remove_by_id(EntityId id) {
    SimEntity* const entity = store.find(id);
    if (entity == nullptr || is_player(*entity->def)) return false;
    if (entity->character_state) {
        remove_character(*entity);
        return true;
    }
    forget_name(*entity);
    for (const SimEntity* part : entity->children) forget_name(*part);
    remove(*entity);
    return true;
}

void WorldState::forget_name(const SimEntity& entity) {
    const auto [first, last] = names.equal_range(entity.def->name);
    const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second == entity.id; });
    if (found != last) names.erase(found);
}

void WorldState::place(EntityId id, Vec3 position, std::optional<Quat> rotation) {
    SimEntity* const entity = store.find(id);
    if (entity == nullptr || whole_of(*entity) != EntityId::none) return;
    if (entity->seat) {
        report_seat(*entity, false);
        leave_seat(store, *entity);
    }
    if (entity->move_type == MoveType::held) release_item(*store.find(entity->carrier));
    script_moves.cancel(id);
    teleport_entity(store, *entity,
                    {clamp_position(position), rotation ? normalized(*rotation) : entity->pose.rotation}, store.tick);
    respawns.mark_disturbed(id);
}

void WorldState::release_item(SimEntity& character) {
    const EntityId item = character.holding;
    if (item == EntityId::none) return;
    if (std::exchange(character.using_item, false)) notify(ItemUse{character.id, item, false});
    drop_item(store, character);
    notify(GrabChange{character.id, item, false});
}

void WorldState::flush_tiles() {
    if (stale_chunks.empty()) return;
    for (const auto& [layer, chunk] : std::exchange(stale_chunks, {}))
        store.update_chunk(def.tile_layers[layer], chunk);
    tile_sensors.index_tiles();
}

void WorldState::report_seat(const SimEntity& character, bool boarded) {
    if (!character.seat) return;
    const SeatChange change{character.id, character.character_state->vehicle, *character.seat, boarded};
    events.emplace_back(change);
    notify(change);
}

void WorldState::notify(const HookEvent& event) const {
    if (hooks != nullptr) hooks->on_event(event);
}

void WorldState::notify_steer(const SimEntity& character) const {
    const CharacterState& character_state = *character.character_state;
    if (character.seat == 0U && character_state.steer)
        notify(PilotSteer{character.id, character_state.vehicle, *character_state.steer});
}

void WorldState::notify_camera(const SimEntity& character) const {
    const CharacterState& character_state = *character.character_state;
    if (character.seat == 0U && character_state.camera)
        notify(PilotLook{character.id, character_state.vehicle, *character_state.camera});
}

bool WorldState::has_capacity_beside_players() const {
    const auto players = static_cast<std::size_t>(def.max_players);
    if (has_capacity(players)) return true;
    const auto present = std::ranges::count(store.all(MoveType::character), false,
                                            [](const SimEntity* character) { return character->def->bot; });
    return has_capacity(players - std::min(players, static_cast<std::size_t>(present)));
}

bool WorldState::has_capacity(std::size_t reserve) const {
    return store.size() + reserve < max_entities && last_id < std::numeric_limits<std::uint32_t>::max();
}

SimEntity* WorldState::find(std::string_view name) {
    const auto found = names.lower_bound(name);
    return found != names.end() && found->first == name ? store.find(found->second) : nullptr;
}

SimEntity* WorldState::find_character(EntityId id) {
    SimEntity* const entity = store.find(id);
    return entity != nullptr && entity->character_state ? entity : nullptr;
}

Vec3 clamp_position(Vec3 position) {
    constexpr double farthest = 1e9;
    for (double* coordinate : {&position.x, &position.y, &position.z})
        *coordinate = std::clamp(*coordinate, -farthest, farthest);
    return position;
}

}  // namespace helipad::sim
