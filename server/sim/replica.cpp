#include "server/sim/replica.hpp"

#include <map>

#include "server/sim/bodies.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/dynamics.hpp"
#include "server/sim/movement.hpp"
#include "server/sim/platforms.hpp"
#include "server/sim/seats.hpp"

namespace helipad::sim {
namespace {

// How long after a sighting a body is taken to keep its velocity.
constexpr double most_coasting_seconds = 0.5;

Pose tidied(const Pose& pose) {
    return {pose.position, normalized(pose.rotation)};
}

Pose puppet_pose_at(const Scene& scene, const Sighting& seen, Tick tick) {
    const double seconds =
        std::clamp(scene.seconds_between(seen.tick, tick), -most_coasting_seconds, most_coasting_seconds);
    const Pose pose{seen.pose.position + seen.own_velocity * seconds, seen.pose.rotation};
    const Node* const deck = scene.find(seen.carrier);
    if (deck == nullptr || !deck->motion || deck->role != Role::driven) return pose;
    const auto deck_at = [&](Tick when) {
        return sample(*deck->motion, scene.seconds_between(deck->motion->since, when)).pose;
    };
    return deck_at(tick) * (inverse(deck_at(seen.tick)) * pose);
}

// Puts a puppet where it is at `tick`, having come from where it was a tick before.
void pose_puppet(Scene& scene, Node& node, Tick tick) {
    node.previous = puppet_pose_at(scene, *node.sighting, tick - 1);
    const Pose pose = puppet_pose_at(scene, *node.sighting, tick);
    node.carrier = node.sighting->carrier;
    node.own_velocity = node.sighting->own_velocity;
    scene.move(node, pose, twist_between(node.previous, pose, scene.dt));
}

}  // namespace

struct Replica::State {
    State(int tick_rate, double gravity, const CharacterDef& character, PhysicsFactory make_physics)
        : scene(tick_rate, gravity, character, 0), dynamics(make_physics) {}

    [[nodiscard]] Node* own() const { return scene.find(character_id); }
    [[nodiscard]] bool knows_all_in(const MovementState& state) const;
    void remove(Node& node);
    void make_puppet(Node& node, const Sighting& sighting);
    void go_to(Tick tick);
    void restore_on_foot(Node& character, const MovementState& state);
    void restore_body(Node& body, const VehicleState& state);

    std::map<std::string, TileLayer, std::less<>> layers;
    Scene scene;
    Dynamics dynamics;
    EntityId character_id = EntityId::none;
};

bool Replica::State::knows_all_in(const MovementState& state) const {
    const auto is_deck = [&](EntityId id) {
        const Node* node = scene.find(id);
        return id == EntityId::none || (node != nullptr && node->role != Role::part && !node->walker);
    };
    if (state.stance != Stance::seated) return is_deck(state.carrier);
    const Node* const vehicle = scene.find(state.vehicle);
    if (vehicle == nullptr || state.seat >= vehicle->sitters.size()) return false;
    return !state.body || (dynamics.has_solver() && vehicle->whole->solid() && is_deck(state.body->carrier) &&
                           state.body->carrier != vehicle->whole->id);
}

void Replica::State::remove(Node& node) {
    if (node.id == character_id) character_id = EntityId::none;
    scene.remove(node);
}

void Replica::State::make_puppet(Node& node, const Sighting& sighting) {
    node.sighting = std::make_unique<Sighting>(sighting);
    if (node.role != Role::puppet) scene.set_role(node, Role::puppet);
    pose_puppet(scene, node, scene.tick);
}

void Replica::State::go_to(Tick tick) {
    scene.tick = tick;
    for (Node* node : scene.all(Role::driven)) pose_by_rule(scene, *node, tick);
    for (Node* node : scene.all(Role::puppet)) pose_puppet(scene, *node, tick);
}

void Replica::State::restore_on_foot(Node& character, const MovementState& state) {
    *character.walker = {
        .yaw = state.yaw, .momentum = state.momentum, .grace = state.grace, .ladder_wait = state.ladder_wait};
    character.stance = state.stance == Stance::none ? Stance::airborne : state.stance;
    character.carrier = state.carrier;
    character.effects = state.effects;
    character.previous = {state.position, yaw_rotation(state.yaw)};
    const Node* const deck = scene.find(state.carrier);
    character.own_velocity = state.momentum;
    const Vec3 velocity = state.momentum + (deck != nullptr ? deck->velocity_at(state.position) : Vec3{});
    scene.move(character, character.previous, {velocity, character.spin});
}

void Replica::State::restore_body(Node& body, const VehicleState& state) {
    scene.set_role(body, Role::loose);  // with a new rigid body, which remembers no contacts
    const Pose pose = tidied(state.pose);
    body.previous = pose;
    body.sighting = std::make_unique<Sighting>(Sighting{scene.tick, pose, state.velocity, state.carrier});
    scene.edit_body(body) = {.lift = state.lift, .grace = state.grace, .clearance = Clearance::free};
    set_body_state(scene, body, pose, scene.find(state.carrier), {state.velocity, state.spin});
}

Replica::Replica(int tick_rate, double gravity, const CharacterDef& character, PhysicsFactory make_physics)
    : state_(std::make_unique<State>(tick_rate, gravity, character, make_physics)) {}

Replica::~Replica() = default;

void Replica::add(EntityId id, EntityDef def, const std::optional<Motion>& motion) {
    if (id == EntityId::none || id == state_->character_id || def.kind == Kind::character) return;
    Scene& scene = state_->scene;
    std::vector<std::pair<EntityId, std::shared_ptr<const EntityDef>>> parts;
    if (Node* old = scene.find(id)) {
        for (const Node* part : old->pieces) parts.emplace_back(part->id, part->def);
        state_->remove(*old);
    }
    def.face_movement.reset();  // the server's snapshots say where it faces
    Motion rule = motion.value_or(Motion{.start = def.pose});
    rule.start = tidied(rule.start);
    const auto shared = std::make_shared<const EntityDef>(std::move(def));
    const bool dynamic = is_loose(shared->kind);
    Node& node =
        dynamic ? scene.add(id, shared, Role::puppet, rule.start) : add_ruled(scene, id, shared, rule, scene.tick);
    if (dynamic) state_->make_puppet(node, {scene.tick, rule.start});
    for (auto& [part_id, part] : parts) scene.add_part(part_id, std::move(part), node);
}

void Replica::add_part(EntityId id, EntityDef def, EntityId parent) {
    Node* const whole = state_->scene.find(parent);
    if (whole == nullptr || whole->role == Role::part || whole->walker) return;
    if (id == EntityId::none || id == parent || id == state_->character_id) return;
    remove(id);
    def.pose = tidied(def.pose);
    state_->scene.add_part(id, std::make_shared<const EntityDef>(std::move(def)), *whole);
}

void Replica::remove(EntityId id) {
    if (Node* node = state_->scene.find(id)) state_->remove(*node);
}

void Replica::see(EntityId id, const Sighting& sighting) {
    Node* const node = state_->scene.find(id);
    if (node == nullptr || node->role == Role::part || node->walker) return;
    const Sighting seen{sighting.tick, tidied(sighting.pose), sighting.own_velocity, sighting.carrier};
    if (node->loose) {
        *node->sighting = seen;  // for when the player has left it; until then it is predicted
    } else {
        state_->make_puppet(*node, seen);
    }
}

void Replica::set_layer(TileLayer layer) {
    TileLayer& kept = state_->layers[layer.name];
    state_->scene.remove_layer(kept);
    kept = std::move(layer);
    for (const auto& [chunk, cells] : kept.chunks) state_->scene.update_chunk(kept, chunk);
}

void Replica::set_chunk(std::string_view layer, Cell chunk, const Chunk& cells) {
    const auto found = state_->layers.find(layer);
    if (found == state_->layers.end()) return;
    found->second.chunks[chunk] = cells;
    state_->scene.update_chunk(found->second, chunk);
}

bool Replica::restore(Tick tick, EntityId character, const MovementState& state) {
    Scene& scene = state_->scene;
    if (character == EntityId::none || !state_->knows_all_in(state)) return false;
    if (character != state_->character_id && scene.find(character) != nullptr) return false;

    if (Node* own = state_->own()) leave_seat(scene, *own);
    if (character != state_->character_id) {
        remove(state_->character_id);
        add_walker(scene, character, {}, {});
        state_->character_id = character;
    }
    while (!scene.all(Role::loose).empty()) {
        Node& body = *scene.all(Role::loose).front();
        state_->make_puppet(body, *body.sighting);
    }
    state_->go_to(tick);

    Node& own = *state_->own();
    if (state.stance != Stance::seated) {
        state_->restore_on_foot(own, state);
        return true;
    }
    Node& vehicle = *scene.find(state.vehicle);
    if (state.body) state_->restore_body(*vehicle.whole, *state.body);
    *own.walker = {};
    take_seat(scene, own, vehicle, state.seat);
    return true;
}

void Replica::steer(const Steer& steer) {
    if (const Node* own = state_->own()) own->walker->set_steer(steer);
}

void Replica::look(Quat camera) {
    if (const Node* own = state_->own()) own->walker->set_camera(camera);
}

void Replica::jump() {
    if (const Node* own = state_->own()) own->walker->jumping = true;
}

// The part of the world's tick that can move a player.
void Replica::step() {
    Scene& scene = state_->scene;
    if (state_->own() == nullptr) return;
    for (Node* node : scene.all(Role::driven)) drive_platform(scene, *node);
    for (Node* node : scene.all(Role::puppet)) pose_puppet(scene, *node, scene.tick + 1);
    state_->dynamics.step(scene);
    move_characters(scene);
    ++scene.tick;
}

Tick Replica::tick() const {
    return state_->scene.tick;
}

MovementState Replica::movement_state() const {
    const Node* const own = state_->own();
    return own != nullptr ? movement_state_of(state_->scene, *own) : MovementState{};
}

const Entity* Replica::character() const {
    return state_->own();
}

const Entity* Replica::vehicle() const {
    const Node* const own = state_->own();
    return own != nullptr && own->seat ? state_->scene.find(own->carrier) : nullptr;
}

const Entity* Replica::find(EntityId id) const {
    return state_->scene.find(id);
}

}  // namespace helipad::sim
