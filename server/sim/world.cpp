#include "server/sim/world.hpp"

#include <stdexcept>

#include "server/sim/carry_over.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/hands.hpp"
#include "server/sim/movement.hpp"
#include "server/sim/seats.hpp"
#include "server/sim/world_state.hpp"

namespace helipad::sim {

World::World(WorldDef def, Tick first_tick) : state_(std::make_unique<WorldState>(std::move(def), first_tick)) {
    state_->add_defined_entities();
}

World::World(std::unique_ptr<WorldState> state) : state_(std::move(state)) {}

World::World(World&& other) noexcept = default;

World& World::operator=(World&& other) noexcept = default;

World::~World() = default;

std::optional<EntityId> World::add_character(std::string name, std::string data) {
    WorldState& state = *state_;
    if (!state.has_room(0)) return std::nullopt;
    const std::vector<SpawnPoint>& points = state.def.spawn_points;
    const SpawnPoint point = points.empty() ? SpawnPoint{} : points[state.joins++ % points.size()];
    Node& character = add_walker(state.scene, state.new_id(), std::move(name), std::move(data));
    appear_at(state.scene, character, point.position, point.yaw);
    state.names.emplace(character.def->name, character.id);
    state.enrol(character);
    return character.id;
}

void World::take_characters_from(const World& predecessor) {
    WorldState& state = *state_;
    const Scene& old_scene = predecessor.state_->scene;
    const auto counterpart = [&](const Node& old) {
        Node* const same = state.scene.find(old.id);
        return same != nullptr ? same : state.find(old.def->name);
    };
    for (const Node* old : old_scene.all(Role::walker)) {
        const std::optional<EntityId> id = add_character(old->def->name, old->def->data);
        if (!id) throw std::length_error("the new world has no room for the players");
        state.successors.emplace(old->id, *id);
        Node& character = *state.scene.find(*id);
        carry_over(old_scene, *old, state.scene, character, counterpart);
        if (!character.seat) continue;
        state.tell(SeatChange{character.id, character.walker->vehicle, *character.seat, true});
        state.tell_steer(character);
        state.tell_camera(character);
    }
}

void World::remove_character(EntityId character) {
    Node* const node = state_->find_character(character);
    if (node == nullptr) return;
    state_->report_seat(*node, false);
    leave_seat(state_->scene, *node);
    state_->let_go(*node);
    state_->forget_name(*node);
    state_->tell(Vanished{character, node->def});
    state_->scene.remove(*node);
}

void World::steer(EntityId character, const Steer& steer) {
    const Node* const node = state_->find_character(character);
    if (node == nullptr) return;
    node->walker->set_steer(steer);
    state_->tell_steer(*node);
}

void World::look(EntityId character, Quat camera) {
    const Node* const node = state_->find_character(character);
    if (node == nullptr) return;
    node->walker->set_camera(camera);
    state_->tell_camera(*node);
}

void World::jump(EntityId character) {
    if (const Node* node = state_->find_character(character)) node->walker->jumping = true;
}

RideResult World::ride(EntityId character, std::optional<EntityId> vehicle) {
    Node* const node = state_->find_character(character);
    if (node == nullptr) return RideResult::out_of_reach;
    const RideResult result = board(state_->scene, *node, vehicle);
    if (result != RideResult::boarded) return result;
    state_->report_seat(*node, true);
    state_->tell_steer(*node);
    state_->tell_camera(*node);
    return result;
}

bool World::dismount(EntityId character) {
    Node* const node = state_->find_character(character);
    if (node == nullptr || !node->seat) return false;
    state_->report_seat(*node, false);
    step_out(state_->scene, *node);
    return true;
}

GrabResult World::grab(EntityId character, std::optional<EntityId> item) {
    Node* const node = state_->find_character(character);
    if (node == nullptr) return GrabResult::out_of_reach;
    const GrabResult result = pick_up(state_->scene, state_->probe, *node, item);
    if (result != GrabResult::grabbed) return result;
    state_->moves.cancel(node->holding);
    state_->homes.disturb(node->holding);
    state_->tell(GripChange{character, node->holding, true});
    return result;
}

bool World::release(EntityId character) {
    Node* const node = state_->find_character(character);
    if (node == nullptr || node->holding == EntityId::none) return false;
    state_->let_go(*node);
    return true;
}

bool World::use(EntityId character, bool down) {
    Node* const node = state_->find_character(character);
    if (node == nullptr || node->holding == EntityId::none || std::exchange(node->using_item, down) == down)
        return false;
    state_->tell(Used{character, node->holding, down});
    return true;
}

void World::place(EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    state_->place(entity, position, rotation);
}

std::optional<EntityId> World::add(EntityDef def, std::string recipe) {
    WorldState& state = *state_;
    if (!state.has_room_beside_players()) return std::nullopt;
    const Motion motion{tick(), def.pose, def.velocity, def.spin, def.follow, def.track};
    const Node& node = state.add_entity(state.new_id(), std::make_shared<const EntityDef>(std::move(def)), motion);
    state.recipes.emplace(node.id, std::move(recipe));
    state.enrol(node, true);
    return node.id;
}

bool World::remove(EntityId entity) {
    return state_->discard(entity);
}

void World::step() {
    state_->step();
}

std::vector<Event> World::take_events() {
    return std::exchange(state_->events, {});
}

TerrainChanges World::take_terrain_changes() {
    return std::exchange(state_->terrain_changes, {});
}

const WorldDef& World::def() const {
    return state_->def;
}

Tick World::tick() const {
    return state_->scene.tick;
}

std::span<const Entity* const> World::entities() const {
    return state_->scene.entities();
}

void World::survey(std::vector<Whereabouts>& all) const {
    const WorldScene& scene = state_->scene;
    all.clear();
    for (const Rovers::Rover& rover : scene.rovers().all()) {
        all.push_back({rover.node, rover.id, rover.revision, expanded({rover.centre, rover.centre}, rover.reach)});
    }
    for (const Role role : {Role::fixed, Role::part, Role::driven, Role::loose, Role::walker, Role::held}) {
        for (const Node* node : scene.all(role)) {
            all.push_back({node, node->id, node->revision, node->bounds, node->carrier, !node->parts.empty()});
        }
    }
}

std::uint64_t World::turnover() const {
    return state_->scene.turnover;
}

const Entity* World::find(EntityId id) const {
    return state_->scene.find(id);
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

MovementState World::movement_state(EntityId character) const {
    const Node* const node = state_->find_character(character);
    return node != nullptr ? movement_state_of(state_->scene, *node) : MovementState{};
}

std::uint64_t World::hash() const {
    const WorldState& state = *state_;
    Hasher hasher;
    hasher(state.scene.tick, state.last_id, state.joins);
    for (const Entity* entity : entities()) hasher(static_cast<const Node&>(*entity));
    state.facings.hash(hasher);
    state.homes.hash(hasher);
    state.mob_hits.hash(hasher);
    state.tile_sensors.hash(hasher);
    for (const Spawner& spawner : state.spawners) spawner.hash(hasher);
    state.collisions.hash(hasher);
    if (state.hooks != nullptr) hasher(state.tile_edits.value(), state.hooks->hash());
    return hasher.value();
}

std::uint64_t World::quick_hash() const {
    const WorldState& state = *state_;
    Hasher hasher;
    hasher(state.scene.tick, state.last_id, state.scene.turnover, state.tile_edits.value());
    for (const Role role : {Role::walker, Role::loose})
        for (const Node* node : state.scene.all(role)) hasher(node->pose, node->velocity, node->carrier);
    return hasher.value();
}

std::uint64_t World::contact_overflows() const {
    return state_->dynamics.overflows();
}

std::size_t World::contact_count() const {
    return state_->scene.physics ? state_->scene.physics->contact_count() : 0;
}

}  // namespace helipad::sim
