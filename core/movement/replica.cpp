#include "core/movement/replica.hpp"

#include <array>
#include <map>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/bodies/physics_driver.hpp"
#include "core/movement/bodies/vehicle_physics.hpp"
#include "core/movement/characters/character_movement.hpp"
#include "core/movement/characters/seats.hpp"
#include "core/movement/collision/capsule_sweeper.hpp"
#include "core/movement/entities/kinematic.hpp"
#include "core/movement/entities/movement_capture.hpp"

namespace helipad::sim {
namespace {

Pose normalized_pose(const Pose& pose) {
    return {pose.position, normalized(pose.rotation)};
}

// Where decks are at a few ticks, which every one of their riders asks. No deck may change while it is in use.
class DeckPoses {
public:
    Pose at(const EntityStore& store, const SimEntity& deck, Tick tick) {
        for (const Sample& kept : samples_)
            if (kept.deck == &deck && kept.tick == tick) return kept.pose;
        const Pose pose = sample(*deck.motion, store.seconds_between(deck.motion->since, tick)).pose;
        samples_[next_++ % samples_.size()] = {&deck, tick, pose};
        return pose;
    }

private:
    struct Sample {
        const SimEntity* deck = nullptr;
        Tick tick = 0;
        Pose pose;
    };

    std::array<Sample, 6> samples_;
    std::size_t next_ = 0;
};

Pose remote_pose_at(const EntityStore& store, DeckPoses& decks, const RemoteState& remote, Tick tick) {
    const double seconds =
        std::clamp(store.seconds_between(remote.tick, tick), -max_remote_extrapolation, max_remote_extrapolation);
    const Pose pose{remote.pose.position + remote.own_velocity * seconds, remote.pose.rotation};
    const SimEntity* const deck = store.find(remote.carrier);
    if (deck == nullptr || !deck->motion || deck->move_type != MoveType::kinematic) return pose;
    return decks.at(store, *deck, tick) * (inverse(decks.at(store, *deck, remote.tick)) * pose);
}

void move_remote(EntityStore& store, SimEntity& entity, const Pose& from, const Pose& to) {
    entity.previous_pose = from;
    entity.carrier = entity.remote_state->carrier;
    entity.own_velocity = entity.remote_state->own_velocity;
    store.move(entity, to, velocities_between(from, to, store.dt));
}

// Puts a remote entity where it is at `tick`, having come from where it was a tick before.
void update_remote_pose(EntityStore& store, DeckPoses& decks, SimEntity& entity, Tick tick) {
    const RemoteState& remote = *entity.remote_state;
    move_remote(store, entity, remote_pose_at(store, decks, remote, tick - 1),
                remote_pose_at(store, decks, remote, tick));
}

// These are most of a replay's work, so one that lies still is left alone.
void step_remote(EntityStore& store, DeckPoses& decks, SimEntity& entity) {
    const Pose pose = remote_pose_at(store, decks, *entity.remote_state, store.tick + 1);
    if (pose != entity.pose || pose != entity.previous_pose) move_remote(store, entity, entity.pose, pose);
}

}  // namespace

struct Replica::State {
    State(int tick_rate, double gravity, const CharacterDef& character) : store(tick_rate, gravity, character, 0) {
        store.tile_colliders.limit_memory();
    }

    [[nodiscard]] SimEntity* own_character() const { return store.find(character_id); }
    [[nodiscard]] bool has_entities_of(const MovementState& state) const;
    void remove(SimEntity& entity);
    void make_remote(SimEntity& entity, const RemoteState& remote_state);
    void set_tick(Tick tick);
    void restore_on_foot(SimEntity& character, const MovementState& state);
    void restore_body(SimEntity& body, const VehicleState& state);
    void stop_bodies_falling_through(const SimEntity& character);

    std::map<std::string, TileLayer, std::less<>> layers;
    EntityStore store;
    PhysicsDriver physics_driver{make_vehicle_physics};
    EntityId character_id = EntityId::none;
};

bool Replica::State::has_entities_of(const MovementState& state) const {
    const auto is_deck = [&](EntityId id) {
        const SimEntity* entity = store.find(id);
        return id == EntityId::none ||
               (entity != nullptr && entity->move_type != MoveType::part && !entity->character_state);
    };
    if (state.stance != Stance::seated) return is_deck(state.carrier);
    const SimEntity* const vehicle = store.find(state.vehicle);
    if (vehicle == nullptr || state.seat >= vehicle->occupants.size()) return false;
    return !state.body ||
           (vehicle->root->solid() && is_deck(state.body->carrier) && state.body->carrier != vehicle->root->id);
}

void Replica::State::remove(SimEntity& entity) {
    if (entity.id == character_id) character_id = EntityId::none;
    store.remove(entity);
}

void Replica::State::make_remote(SimEntity& entity, const RemoteState& remote_state) {
    entity.remote_state = std::make_unique<RemoteState>(remote_state);
    if (entity.move_type != MoveType::remote) store.set_move_type(entity, MoveType::remote);
    DeckPoses decks;
    update_remote_pose(store, decks, entity, store.tick);
}

void Replica::State::set_tick(Tick tick) {
    store.tick = tick;
    for (SimEntity* entity : store.all(MoveType::kinematic)) pose_from_motion(store, *entity, tick);
    DeckPoses decks;
    for (SimEntity* entity : store.all(MoveType::remote)) update_remote_pose(store, decks, *entity, tick);
}

void Replica::State::restore_on_foot(SimEntity& character, const MovementState& state) {
    *character.character_state = {.buttons = {.held = state.buttons},
                                  .yaw = state.yaw,
                                  .momentum = state.momentum,
                                  .grace = state.grace,
                                  .ladder_wait = state.ladder_wait};
    character.stance = state.stance == Stance::none ? Stance::airborne : state.stance;
    character.carrier = state.carrier;
    character.effects = state.effects;
    if (character.controller && state.controller) *character.controller = *state.controller;
    character.previous_pose = {state.position, yaw_rotation(state.yaw)};
    const SimEntity* const deck = store.find(state.carrier);
    character.own_velocity = state.momentum;
    const Vec3 velocity = state.momentum + (deck != nullptr ? deck->velocity_at(state.position) : Vec3{});
    store.move(character, character.previous_pose, {velocity, character.spin});
}

// A body that is dropped where there is no room falls through the character, and lands. Extrapolated, it would go on
// through the floor, and its top would pass her feet as a step to climb.
void Replica::State::stop_bodies_falling_through(const SimEntity& character) {
    const Bounds inside = expanded(character.bounds, -max_overlap);
    DeckPoses decks;
    for (SimEntity* body : store.all(MoveType::remote)) {
        Vec3& velocity = body->remote_state->own_velocity;
        const bool is_loose = body->def->kind == EntityKind::crate && body->children.empty();
        if (!is_loose || body->id == character.carrier || velocity.y >= 0 || !overlaps(inside, body->bounds)) continue;
        velocity.y = 0;
        update_remote_pose(store, decks, *body, store.tick);
    }
}

void Replica::State::restore_body(SimEntity& body, const VehicleState& state) {
    body.weightless = state.weightless;
    body.tether = state.tether ? std::make_unique<Tether>(*state.tether) : nullptr;
    store.set_move_type(body, MoveType::dynamic);  // with a new rigid body, which remembers no contacts
    const Pose pose = normalized_pose(state.pose);
    body.previous_pose = pose;
    body.remote_state = std::make_unique<RemoteState>(RemoteState{store.tick, pose, state.velocity, state.carrier});
    store.edit_body(body) = {.lift = state.lift, .grace = state.grace, .overlap_state = OverlapState::clear};
    set_body_state(store, body, pose, store.find(state.carrier), {state.velocity, state.spin});
}

Replica::Replica(int tick_rate, double gravity, const CharacterDef& character, ControllerLoader loader,
                 std::vector<std::string> buttons)
    : state_(std::make_unique<State>(tick_rate, gravity, character)) {
    state_->store.controllers.configure(std::move(loader), std::move(buttons));
}

Replica::~Replica() = default;

void Replica::add(EntityId id, EntityDef def, const std::optional<Motion>& motion) {
    if (id == EntityId::none || id == state_->character_id || def.kind == EntityKind::character) return;
    EntityStore& store = state_->store;
    std::vector<std::pair<EntityId, std::shared_ptr<const EntityDef>>> parts;
    if (SimEntity* old = store.find(id)) {
        for (const SimEntity* part : old->children) parts.emplace_back(part->id, part->def);
        state_->remove(*old);
    }
    def.face_movement.reset();  // the server's snapshots say where it faces
    Motion resolved = motion.value_or(Motion{.start = def.pose});
    resolved.start = normalized_pose(resolved.start);
    const auto shared = std::make_shared<const EntityDef>(std::move(def));
    const bool dynamic = is_dynamic(shared->kind);
    SimEntity& entity = dynamic ? store.add(id, shared, MoveType::remote, resolved.start)
                                : add_with_motion(store, id, shared, resolved, store.tick);
    if (dynamic) state_->make_remote(entity, {store.tick, resolved.start});
    for (auto& [part_id, part] : parts) store.add_part(part_id, std::move(part), entity);
}

void Replica::add_part(EntityId id, EntityDef def, EntityId parent) {
    SimEntity* const root = state_->store.find(parent);
    if (root == nullptr || root->move_type == MoveType::part || root->character_state) return;
    if (id == EntityId::none || id == parent || id == state_->character_id) return;
    remove(id);
    def.pose = normalized_pose(def.pose);
    state_->store.add_part(id, std::make_shared<const EntityDef>(std::move(def)), *root);
}

void Replica::remove(EntityId id) {
    if (SimEntity* entity = state_->store.find(id)) state_->remove(*entity);
}

void Replica::set_remote_state(EntityId id, const RemoteState& remote_state) {
    SimEntity* const entity = state_->store.find(id);
    if (entity == nullptr || entity->move_type == MoveType::part || entity->character_state) return;
    const RemoteState remote{remote_state.tick, normalized_pose(remote_state.pose), remote_state.own_velocity,
                             remote_state.carrier};
    if (entity->dynamic) {
        *entity->remote_state = remote;  // for when the player has left it; until then it is predicted
    } else {
        state_->make_remote(*entity, remote);
    }
}

void Replica::set_layer(TileLayer layer) {
    TileLayer& kept = state_->layers[layer.name];
    state_->store.remove_layer(kept);
    kept = std::move(layer);
    for (const auto& [chunk, cells] : kept.chunks) state_->store.update_chunk(kept, chunk);
}

void Replica::set_chunk(std::string_view layer, Cell chunk, const Chunk& cells) {
    const auto found = state_->layers.find(layer);
    if (found == state_->layers.end()) return;
    found->second.chunks[chunk] = cells;
    state_->store.update_chunk(found->second, chunk);
}

bool Replica::restore(Tick tick, EntityId character, const MovementState& state) {
    EntityStore& store = state_->store;
    if (character == EntityId::none || !state_->has_entities_of(state)) return false;
    if (character != state_->character_id && store.find(character) != nullptr) return false;

    if (SimEntity* own = state_->own_character()) leave_seat(store, *own);
    if (character != state_->character_id) {
        remove(state_->character_id);
        create_character(store, character, {});
        state_->character_id = character;
    }
    while (!store.all(MoveType::dynamic).empty()) {
        SimEntity& body = *store.all(MoveType::dynamic).front();
        state_->make_remote(body, *body.remote_state);
    }
    state_->set_tick(tick);

    SimEntity& own = *state_->own_character();
    if (state.stance != Stance::seated) {
        state_->restore_on_foot(own, state);
        state_->stop_bodies_falling_through(own);
        return true;
    }
    SimEntity& vehicle = *store.find(state.vehicle);
    if (state.body) state_->restore_body(*vehicle.root, *state.body);
    if (vehicle.root->controller && state.controller) *vehicle.root->controller = *state.controller;
    *own.character_state = {.buttons = {.held = state.buttons}};
    take_seat(store, own, vehicle, state.seat);
    return true;
}

void Replica::steer(const Steer& steer) {
    if (const SimEntity* own = state_->own_character()) own->character_state->set_steer(steer);
}

void Replica::look(Quat camera) {
    if (const SimEntity* own = state_->own_character()) own->character_state->set_camera(camera);
}

void Replica::jump() {
    if (const SimEntity* own = state_->own_character()) own->character_state->jumping = true;
}

void Replica::hold_buttons(ButtonBits held) {
    if (const SimEntity* own = state_->own_character()) own->character_state->set_buttons(held);
}

std::optional<Bounds> Replica::take_ray_bounds() {
    return state_->store.controllers.take_ray_bounds();
}

// The part of the world's tick that can move a player.
void Replica::step() {
    EntityStore& store = state_->store;
    if (state_->own_character() == nullptr) return;
    for (SimEntity* entity : store.all(MoveType::kinematic)) move_kinematic_entity(store, *entity);
    DeckPoses decks;
    for (SimEntity* entity : store.all(MoveType::remote)) step_remote(store, decks, *entity);
    state_->physics_driver.step(store);
    move_characters(store);
    ++store.tick;
}

Tick Replica::tick() const {
    return state_->store.tick;
}

MovementState Replica::movement_state() const {
    const SimEntity* const own = state_->own_character();
    return own != nullptr ? movement_state_of(state_->store, *own) : MovementState{};
}

const Entity* Replica::character() const {
    return state_->own_character();
}

const Entity* Replica::vehicle() const {
    const SimEntity* const own = state_->own_character();
    return own != nullptr && own->seat ? state_->store.find(own->carrier) : nullptr;
}

const Entity* Replica::find(EntityId id) const {
    return state_->store.find(id);
}

}  // namespace helipad::sim
