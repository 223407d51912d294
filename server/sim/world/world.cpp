#include "server/sim/world/world.hpp"

#include <stdexcept>

#include "core/movement/characters/character_movement.hpp"
#include "core/movement/characters/seats.hpp"
#include "core/movement/entities/movement_capture.hpp"
#include "server/sim/rules/grabbing.hpp"
#include "server/sim/world/reload_transfer.hpp"
#include "server/sim/world/world_state.hpp"

namespace helipad::sim {

World::World(WorldDef def, Tick first_tick) : state_(std::make_unique<WorldState>(std::move(def), first_tick)) {
    state_->add_defined_entities();
}

World::World(std::unique_ptr<WorldState> state) : state_(std::move(state)) {}

World::World(World&& other) noexcept = default;

World& World::operator=(World&& other) noexcept = default;

World::~World() = default;

std::optional<EntityId> World::add_character(std::string name, std::string data, std::string claims) {
    WorldState& state = *state_;
    if (!state.has_capacity(0)) return std::nullopt;
    const std::vector<SpawnPoint>& points = state.def.spawn_points;
    const SpawnPoint point = points.empty() ? SpawnPoint{} : points[state.join_count++ % points.size()];
    return state.add_character({.name = std::move(name), .data = std::move(data), .settings = std::move(claims)}, point)
        .id;
}

bool World::is_name_taken(std::string_view name, EntityId except) const {
    if (const Entity* named = find(name); named != nullptr && named->id != except) return true;
    return std::ranges::any_of(state_->store.all(MoveType::character), [&](const SimEntity* character) {
        return character->id != except && character->def->shown_name() == name;
    });
}

void World::rename(EntityId character, std::string name) {
    SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr || entity->def->shown_name() == name) return;
    auto renamed = std::make_shared<EntityDef>(*entity->def);
    renamed->display_name = std::move(name);
    entity->def = std::move(renamed);
    ++entity->revision;
}

void World::take_characters_from(const World& predecessor) {
    WorldState& state = *state_;
    const EntityStore& old_store = predecessor.state_->store;
    const auto counterpart = [&](const SimEntity& old) {
        SimEntity* const same = state.store.find(old.id);
        return same != nullptr ? same : state.find(old.def->name);
    };
    for (const SimEntity* old : old_store.all(MoveType::character)) {
        if (old->def->bot) continue;  // the checkpoint has those
        const std::optional<EntityId> id = add_character(old->def->name, old->def->data, old->def->settings);
        if (!id) throw std::length_error("the new world has no room for the players");
        state.successors.emplace(old->id, *id);
        rename(*id, old->def->shown_name());
        SimEntity& character = *state.store.find(*id);
        transfer_character(old_store, *old, state.store, character, counterpart);
        for (std::size_t button = 0; button < predecessor.def().buttons.size(); ++button) {
            if ((old->character_state->buttons.held >> button & 1U) == 0) continue;
            character.character_state->buttons.held |=
                find_button(def().buttons, predecessor.def().buttons[button]).value_or(0);
        }
        if (!character.seat) continue;
        state.notify(SeatChange{character.id, character.character_state->vehicle, *character.seat, true});
        state.notify_steer(character);
        state.notify_camera(character);
    }
}

void World::remove_character(EntityId character) {
    if (SimEntity* entity = state_->find_character(character)) state_->remove_character(*entity);
}

void World::steer(EntityId character, const Steer& steer) {
    const SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr) return;
    entity->character_state->set_steer(steer);
    state_->notify_steer(*entity);
}

void World::look(EntityId character, Quat camera) {
    const SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr) return;
    entity->character_state->set_camera(camera);
    state_->notify_camera(*entity);
}

void World::jump(EntityId character) {
    const SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr) return;
    entity->character_state->jumping = true;
    if ((entity->character_state->buttons.held & jump_bit) != 0) return;
    for (const bool down : {true, false}) state_->notify(ButtonChange{character, 0, down});
}

void World::hold_buttons(EntityId character, ButtonBits held, std::optional<double> view_tick) {
    const SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr) return;
    CharacterState& controls = *entity->character_state;
    const ButtonBits changed = held ^ controls.buttons.held;
    // Scripts have yet to hear of an earlier press in this tick, which keeps its view.
    if (controls.buttons.pressed == 0 || (changed & held) != 0) {
        const double delay = view_tick ? static_cast<double>(tick()) - *view_tick : 0;
        controls.buttons.view_delay = std::clamp(delay, 0.0, def().max_rewind * def().tick_rate);
    }
    controls.set_buttons(held);
    for (std::size_t button = 0; button < def().buttons.size(); ++button) {
        if ((changed >> button & 1U) != 0) state_->notify(ButtonChange{character, button, (held >> button & 1U) != 0});
    }
}

SeatChoice World::find_seat(EntityId character, std::optional<EntityId> vehicle) {
    const SimEntity* const entity = state_->find_character(character);
    return entity != nullptr ? choose_seat(state_->store, *entity, vehicle) : SeatChoice{};
}

RideResult World::ride(EntityId character, std::optional<EntityId> vehicle) {
    const SeatChoice choice = find_seat(character, vehicle);
    if (choice.result != RideResult::boarded) return choice.result;
    SimEntity& entity = *state_->store.find(character);
    take_seat(state_->store, entity, *state_->store.find(choice.vehicle), choice.seat);
    state_->report_seat(entity, true);
    state_->notify_steer(entity);
    state_->notify_camera(entity);
    return choice.result;
}

bool World::dismount(EntityId character) {
    SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr || !entity->seat) return false;
    state_->report_seat(*entity, false);
    exit_vehicle(state_->store, *entity);
    return true;
}

GrabResult World::grab(EntityId character, std::optional<EntityId> item) {
    SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr) return GrabResult::out_of_reach;
    const GrabResult result = grab_item(state_->store, state_->query, *entity, item);
    if (result != GrabResult::grabbed) return result;
    state_->script_moves.cancel(entity->holding);
    state_->respawns.mark_disturbed(entity->holding);
    state_->notify(GrabChange{character, entity->holding, true});
    return result;
}

bool World::release(EntityId character) {
    SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr || entity->holding == EntityId::none) return false;
    state_->release_item(*entity);
    return true;
}

bool World::use(EntityId character, bool down) {
    SimEntity* const entity = state_->find_character(character);
    if (entity == nullptr || entity->holding == EntityId::none || std::exchange(entity->using_item, down) == down)
        return false;
    state_->notify(ItemUse{character, entity->holding, down});
    return true;
}

void World::place(EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    state_->place(entity, position, rotation);
}

std::optional<EntityId> World::add(EntityDef def, std::string recipe) {
    WorldState& state = *state_;
    if (!state.has_capacity_beside_players()) return std::nullopt;
    const Motion motion = motion_of(def, tick());
    const SimEntity& entity =
        state.add_entity(state.new_id(), std::make_shared<const EntityDef>(std::move(def)), motion);
    state.recipes.emplace(entity.id, std::move(recipe));
    state.register_entity(entity, true);
    return entity.id;
}

bool World::remove(EntityId entity) {
    return state_->remove_by_id(entity);
}

void World::step() {
    state_->step();
}

std::vector<WorldEvent> World::take_events() {
    return std::exchange(state_->events, {});
}

TerrainChanges World::take_terrain_changes() {
    return std::exchange(state_->terrain_changes, {});
}

std::vector<ControllerFailure> World::take_controller_failures() {
    return state_->store.controllers.take_failures();
}

std::uint64_t World::controller_failures() const {
    return state_->store.controllers.failure_count();
}

int World::stopped_controllers() const {
    return state_->store.controllers.stopped_count();
}

const WorldDef& World::def() const {
    return state_->def;
}

Tick World::tick() const {
    return state_->store.tick;
}

std::span<const Entity* const> World::entities() const {
    return state_->store.entities();
}

void World::collect_bounds(std::vector<EntityBounds>& all) const {
    const WorldEntityStore& store = state_->store;
    all.clear();
    for (const LazyPathMobs::LazyMob& lazy_mob : store.lazy_mobs().all()) {
        all.push_back({lazy_mob.entity, lazy_mob.id, lazy_mob.revision,
                       expanded({lazy_mob.centre, lazy_mob.centre}, lazy_mob.radius)});
    }
    for (const MoveType move_type : {MoveType::fixed, MoveType::part, MoveType::kinematic, MoveType::dynamic,
                                     MoveType::character, MoveType::held}) {
        for (const SimEntity* entity : store.all(move_type)) {
            if (entity->disabled) continue;
            all.push_back({entity, entity->id, entity->revision, entity->bounds, entity->carrier,
                           !entity->parts.empty(), static_cast<std::uint8_t>(entity->teleports)});
        }
    }
}

std::uint64_t World::add_remove_count() const {
    return state_->store.add_remove_count;
}

const Entity* World::find(EntityId id) const {
    return state_->store.find(id);
}

const Entity* World::find(std::string_view name) const {
    return state_->find(name);
}

EntityId World::successor_of(EntityId id) const {
    return state_->successors.at(id);
}

const TileLayer* World::find_layer(std::string_view name) const {
    const auto found = std::ranges::find(def().tile_layers, name, &TileLayer::name);
    return found != def().tile_layers.end() ? &*found : nullptr;
}

const std::map<std::string, Joint, std::less<>>& World::joints() const {
    return state_->store.joints;
}

MovementState World::movement_state(EntityId character) const {
    const SimEntity* const entity = state_->find_character(character);
    return entity != nullptr ? movement_state_of(state_->store, *entity) : MovementState{};
}

std::uint64_t World::hash() const {
    const WorldState& state = *state_;
    StateHasher hasher;
    hasher(state.store.tick, state.last_id, state.join_count);
    for (const Entity* entity : entities()) hasher(static_cast<const SimEntity&>(*entity));
    state.facing_system.hash(hasher);
    state.respawns.hash(hasher);
    state.mob_hits.hash(hasher);
    state.tile_sensors.hash(hasher);
    for (const Spawner& spawner : state.spawners) spawner.hash(hasher);
    state.collisions.hash(hasher);
    state.triggers.hash(hasher);
    for (const auto& [name, joint] : joints()) hasher(name, joint);
    if (state.hooks != nullptr) hasher(state.tile_edit_hash.value(), state.hooks->hash());
    return hasher.value();
}

std::uint64_t World::quick_hash() const {
    const WorldState& state = *state_;
    StateHasher hasher;
    hasher(state.store.tick, state.last_id, state.store.add_remove_count, state.tile_edit_hash.value());
    for (const MoveType move_type : {MoveType::character, MoveType::dynamic})
        for (const SimEntity* entity : state.store.all(move_type)) {
            hasher(entity->pose, entity->velocity, entity->carrier);
            if (entity->controller) hasher(*entity->controller);
        }
    return hasher.value();
}

std::uint64_t World::contact_overflows() const {
    return state_->physics_driver.overflows();
}

std::size_t World::contact_count() const {
    return state_->store.physics ? state_->store.physics->contact_count() : 0;
}

}  // namespace helipad::sim
