#include "server/sim/world.hpp"

#include <limits>
#include <map>
#include <stdexcept>

#include "server/sim/bodies.hpp"
#include "server/sim/carry_over.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/dynamics.hpp"
#include "server/sim/facing.hpp"
#include "server/sim/homes.hpp"
#include "server/sim/mob_hits.hpp"
#include "server/sim/movement.hpp"
#include "server/sim/platforms.hpp"
#include "server/sim/seats.hpp"
#include "server/sim/spawner.hpp"
#include "server/sim/tile_sensors.hpp"

namespace helipad::sim {

struct World::State {
    State(WorldDef world, Tick first_tick, const State* predecessor = nullptr);

    void step();

    void add_defined_entities();
    Node& add_entity(EntityId id, std::shared_ptr<const EntityDef> entity, const Motion& motion);
    void enrol(const Node& node);
    void run_spawner(Spawner& spawner);
    void remove_spawned(Node& node);
    void report_seat(const Node& character, bool boarded);
    EntityId new_id() { return static_cast<EntityId>(++last_id); }
    [[nodiscard]] bool has_room(std::size_t reserve) const;
    [[nodiscard]] Node* find(std::string_view name) const;
    [[nodiscard]] Node* find_character(EntityId id) const;

    const WorldDef def;
    Scene scene;
    Dynamics dynamics;
    Facings facings;
    Homes homes;
    MobHits mob_hits;
    TileSensors tile_sensors;
    std::vector<Spawner> spawners;

    std::multimap<std::string, EntityId, std::less<>> names;  // of the definition's entities, then of characters
    std::vector<Event> events;
    std::map<EntityId, EntityId> successors;
    Tick epoch;  // when the first of this world's predecessors began
    std::uint32_t last_id;
    std::size_t joins = 0;
};

void World::State::step() {
    drive_platforms(scene);  // first, so that everything that rides them sees this tick's move
    facings.turn(scene, Facings::Stage::early);
    dynamics.step(scene);
    move_characters(scene);
    facings.turn(scene, Facings::Stage::late);
    mob_hits.detect(scene, events);
    homes.recall(scene);
    for (Spawner& spawner : spawners) run_spawner(spawner);
    tile_sensors.sense(scene, events);
    ++scene.tick;
}

World::State::State(WorldDef world, Tick first_tick, const State* predecessor)
    : def(std::move(world)),
      scene(def.tick_rate, def.gravity, def.character, first_tick),
      homes(def.kill_height, def.world_radius),
      tile_sensors(def.tile_layers),
      epoch(predecessor != nullptr ? predecessor->epoch : first_tick),
      last_id(predecessor != nullptr ? predecessor->last_id : 0) {
    for (const TileLayer& layer : def.tile_layers)
        for (const auto& [chunk, cells] : layer.chunks) scene.update_chunk(layer, chunk);
    add_defined_entities();
    for (const SpawnerDef& spawner : def.spawners) {
        spawners.emplace_back(spawner, def.seed, static_cast<std::uint32_t>(spawners.size()), first_tick);
    }
}

// A parent or a facing's source may be defined after what names it.
void World::State::add_defined_entities() {
    const std::uint32_t first_id = last_id + 1;
    for (const EntityDef& entity : def.entities) {
        const EntityId id = new_id();
        names.emplace(entity.name, id);
        if (!entity.parent.empty()) continue;
        // What goes round and round keeps its phase through a reload. What drifts away starts again.
        const Tick since = entity.follow || entity.velocity == Vec3{} ? epoch : scene.tick;
        add_entity(id, std::make_shared<const EntityDef>(entity),
                   {since, entity.pose, entity.velocity, entity.spin, entity.follow});
    }
    for (std::uint32_t index = 0; index < def.entities.size(); ++index) {
        const EntityDef& entity = def.entities[index];
        if (entity.parent.empty()) continue;
        scene.add_part(static_cast<EntityId>(first_id + index), std::make_shared<const EntityDef>(entity),
                       *find(entity.parent));
    }
    for (const Entity* entity : scene.entities()) enrol(*scene.find(entity->id));
}

Node& World::State::add_entity(EntityId id, std::shared_ptr<const EntityDef> entity, const Motion& motion) {
    if (entity->kind != Kind::crate && entity->kind != Kind::helicopter) {
        return add_ruled(scene, id, std::move(entity), motion, std::max(motion.since, scene.tick));
    }
    Node& body = scene.add(id, std::move(entity), Role::loose, motion.start);
    set_body_velocity(scene, body, nullptr, at_most(motion.velocity, max_speed), at_most(motion.spin, max_spin));
    return body;
}

void World::State::enrol(const Node& node) {
    homes.add(node);
    tile_sensors.add(node);
    if (const auto& facing = node.def->face_movement; facing && node.role != Role::part) {
        if (const Node* source = facing->source.empty() ? &node : find(facing->source)) facings.add(node, *source);
    }
}

void World::State::run_spawner(Spawner& spawner) {
    while (Node* expired = scene.find(spawner.take_expired(scene))) remove_spawned(*expired);
    // Spawners leave room for the players who may still join.
    const auto players = static_cast<std::size_t>(def.max_players);
    const std::size_t reserve = players - std::min(players, scene.all(Role::walker).size());
    for (std::uint64_t due = spawner.take_due(scene); due > 0 && has_room(reserve); --due) {
        const Node& node = add_entity(new_id(), spawner.entity(), spawner.launch(scene));
        enrol(node);
        spawner.adopt(scene, node.id);
    }
}

void World::State::remove_spawned(Node& node) {
    for (const EntityId seated : node.sitters) {
        if (Node* sitter = scene.find(seated)) {
            report_seat(*sitter, false);
            step_out(scene, *sitter);
        }
    }
    scene.release_riders(node);
    scene.remove(node);
}

void World::State::report_seat(const Node& character, bool boarded) {
    if (character.seat)
        events.emplace_back(SeatChange{character.id, character.walker->vehicle, *character.seat, boarded});
}

bool World::State::has_room(std::size_t reserve) const {
    return scene.entities().size() + reserve < max_entities && last_id < std::numeric_limits<std::uint32_t>::max();
}

Node* World::State::find(std::string_view name) const {
    const auto found = names.lower_bound(name);
    return found != names.end() && found->first == name ? scene.find(found->second) : nullptr;
}

Node* World::State::find_character(EntityId id) const {
    Node* const node = scene.find(id);
    return node != nullptr && node->walker ? node : nullptr;
}

World::World(WorldDef def, Tick first_tick) : state_(std::make_unique<State>(std::move(def), first_tick)) {}

World::World(WorldDef def, const World& predecessor)
    : state_(std::make_unique<State>(std::move(def), predecessor.tick(), predecessor.state_.get())) {
    const Scene& old_scene = predecessor.state_->scene;
    for (const Node* old : old_scene.all(Role::walker)) {
        const std::optional<EntityId> id = add_character(old->def->name, old->def->data);
        if (!id) throw std::length_error("the new world has no room for the players");
        state_->successors.emplace(old->id, *id);
        carry_over(old_scene, *old, state_->scene, *state_->scene.find(*id),
                   [&](std::string_view name) { return state_->find(name); });
    }
}

World::World(World&& other) noexcept = default;

World& World::operator=(World&& other) noexcept = default;

World::~World() = default;

std::optional<EntityId> World::add_character(std::string name, std::string data) {
    State& state = *state_;
    if (!state.has_room(0)) return std::nullopt;
    const std::vector<SpawnPoint>& points = state.def.spawn_points;
    const SpawnPoint point = points.empty() ? SpawnPoint{} : points[state.joins++ % points.size()];
    Node& character = add_walker(state.scene, state.new_id(), std::move(name), std::move(data));
    stand_at(state.scene, character, point.position, point.yaw);
    state.names.emplace(character.def->name, character.id);
    state.enrol(character);
    return character.id;
}

void World::remove_character(EntityId character) {
    Node* const node = state_->find_character(character);
    if (node == nullptr) return;
    state_->report_seat(*node, false);
    leave_seat(state_->scene, *node);
    const auto [first, last] = state_->names.equal_range(node->def->name);
    state_->names.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == character; }));
    state_->scene.remove(*node);
}

void World::steer(EntityId character, const Steer& steer) {
    if (const Node* node = state_->find_character(character)) node->walker->set_steer(steer);
}

void World::look(EntityId character, Quat camera) {
    if (const Node* node = state_->find_character(character)) node->walker->set_camera(camera);
}

void World::jump(EntityId character) {
    if (const Node* node = state_->find_character(character)) node->walker->jumping = true;
}

RideResult World::ride(EntityId character, std::optional<EntityId> vehicle) {
    Node* const node = state_->find_character(character);
    if (node == nullptr) return RideResult::out_of_reach;
    const RideResult result = board(state_->scene, *node, vehicle);
    if (result == RideResult::boarded) state_->report_seat(*node, true);
    return result;
}

bool World::dismount(EntityId character) {
    Node* const node = state_->find_character(character);
    if (node == nullptr || !node->seat) return false;
    state_->report_seat(*node, false);
    step_out(state_->scene, *node);
    return true;
}

void World::place(EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    Node* const node = state_->scene.find(entity);
    if (node == nullptr || node->role == Role::part) return;
    if (node->seat) {
        state_->report_seat(*node, false);
        leave_seat(state_->scene, *node);
    }
    // Much further out, the physics' floats would overflow.
    constexpr double farthest = 1e9;
    for (double* coordinate : {&position.x, &position.y, &position.z})
        *coordinate = std::clamp(*coordinate, -farthest, farthest);
    put_at(state_->scene, *node, {position, rotation ? normalized(*rotation) : node->pose.rotation}, tick());
    state_->homes.disturb(entity);
}

void World::step() {
    state_->step();
}

std::vector<Event> World::take_events() {
    return std::exchange(state_->events, {});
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
    const State& state = *state_;
    Hasher hasher;
    hasher(state.scene.tick, state.last_id, state.joins);
    for (const Entity* entity : state.scene.entities()) hasher(*state.scene.find(entity->id));
    state.facings.hash(hasher);
    state.homes.hash(hasher);
    state.mob_hits.hash(hasher);
    state.tile_sensors.hash(hasher);
    for (const Spawner& spawner : state.spawners) spawner.hash(hasher);
    return hasher.value();
}

std::uint64_t World::contact_overflows() const {
    return state_->dynamics.overflows();
}

}  // namespace helipad::sim
